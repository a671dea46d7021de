-- The abilities that every game has. A game changes one by defining it again, with only the fields that differ.

---@param name string
---@param icon string
---@param colour string
---@param tags string Separated by spaces.
---@param description string
---@param fields table
local function ability(name, icon, colour, tags, description, fields)
  fields.icon, fields.colour, fields.tags, fields.description = icon, colour, tags:split(" "), description
  fields.look = name
  define_ability(name, fields)
end

ability("dash", "dash", "#7fe0ff", "movement skirmisher platformer action", "Dart 7 m ahead", {
  behaviour = "dash",
  distance = 7,
  speed = 28,
  cooldown = 2.5,
  charges = 2,
  cost = { stamina = 20 },
})
ability("blink", "blink", "#c59bff", "movement mage moba fantasy", "Vanish, and appear up to 9 m ahead", {
  behaviour = "blink",
  distance = 9,
  height = 4,
  cooldown = 5,
  cost = { mana = 20 },
})
ability("charge", "fist", "#ff9c54", "movement damage bruiser action", "Rush 10 m, knocking aside those in the way", {
  behaviour = "dash",
  distance = 10,
  speed = 22,
  radius = 0.9,
  damage = 15,
  effects = { "knockback" },
  cooldown = 6,
  cost = { stamina = 30 },
})
ability("leap", "leap", "#ffd166", "movement area bruiser action", "Bound 9 m, and slow those where you land", {
  behaviour = "leap",
  distance = 9,
  height = 3,
  speed = 13,
  radius = 2.5,
  damage = 12,
  effects = { "slow" },
  cooldown = 6,
  cost = { stamina = 25 },
})
ability("grapple", "hook", "#d9c7a0", "movement skirmisher platformer shooter", "Hook a wall and fly to it", {
  behaviour = "grapple",
  range = 25,
  height = 3,
  speed = 26,
  cooldown = 3,
  cost = { stamina = 15 },
})
ability(
  "ground_slam",
  "slam",
  "#e0955a",
  "movement area crowd-control bruiser action",
  "Crash down from the air, stunning those near",
  {
    behaviour = "slam",
    when = "air",
    range = 40,
    speed = 32,
    radius = 4,
    damage = 20,
    effects = { { effect = "stun", duration = 1 } },
    cooldown = 5,
    cost = { stamina = 25 },
  }
)
ability("double_jump", "wing", "#e6f4ff", "movement skirmisher platformer", "Jump again in the air", {
  behaviour = "jump",
  on_jump = true,
  when = "air",
  uses_in_air = 1,
  height = 1.5,
  off_global_cooldown = true,
})
ability("wall_jump", "wall", "#b6c7de", "movement skirmisher platformer", "Kick off a wall", {
  behaviour = "wall_jump",
  on_jump = true,
  when = "wall",
  height = 1.7,
  distance = 5,
  cooldown = 0.2,
  off_global_cooldown = true,
})
ability("air_step", "wind", "#b8ffe9", "movement skirmisher platformer", "Spring forward off nothing, twice a jump", {
  behaviour = "jump",
  when = "air",
  uses_in_air = 2,
  height = 0.9,
  distance = 5,
  cooldown = 0.3,
  cost = { stamina = 10 },
})

ability("fireball", "fire", "#ff7a2f", "damage area mage fantasy", "Hurl a ball that bursts and burns", {
  behaviour = "projectile",
  cast_time = 0.6,
  speed = 24,
  range = 40,
  radius = 2.2,
  damage = 22,
  effects = { "burn" },
  cooldown = 1.5,
  cost = { mana = 18 },
})
ability("frost_nova", "snowflake", "#9be8ff", "area crowd-control mage fantasy", "Freeze everyone within 5 m", {
  targeting = "self",
  radius = 5,
  damage = 10,
  effects = { "freeze" },
  cooldown = 9,
  cost = { mana = 30 },
})
ability("chain_lightning", "bolt", "#ffee6b", "damage mage fantasy", "A bolt that jumps between four enemies", {
  behaviour = "chain",
  targeting = "enemy",
  range = 16,
  radius = 7,
  count = 4,
  damage = 24,
  falloff = 0.75,
  cooldown = 4,
  cost = { mana = 25 },
})
ability("poison_cloud", "cloud", "#8fdd52", "area damage-over-time controller rpg", "A cloud that poisons for 5 s", {
  behaviour = "field",
  targeting = "point",
  range = 12,
  radius = 3.5,
  duration = 5,
  period = 1,
  effects = { "poison" },
  cooldown = 9,
  cost = { mana = 28 },
})
ability("meteor", "meteor", "#ff5d3b", "damage area mage fantasy", "Call down a rock, 1.2 s later", {
  behaviour = "delayed_strike",
  targeting = "point",
  range = 16,
  radius = 4,
  duration = 1.2,
  damage = 50,
  effects = { "burn", { effect = "knockback", magnitude = 0.6 } },
  cooldown = 12,
  cost = { mana = 45 },
})
ability("whirlwind", "spiral", "#dfe7f5", "damage area bruiser action", "Spin for 2 s, cutting all around", {
  targeting = "self",
  channel = 2,
  channel_interval = 0.4,
  cast_move_speed = 0.85,
  radius = 2.8,
  damage = 6,
  effects = { "bleed" },
  cooldown = 8,
  cost = { stamina = 35 },
})
ability("shockwave", "wave", "#ffc27a", "area crowd-control bruiser action", "Throw back those in front", {
  behaviour = "cone",
  range = 7,
  angle = 80,
  damage = 14,
  effects = { "knockback" },
  cooldown = 5,
  cost = { stamina = 25 },
})
ability(
  "hex",
  "mute",
  "#c77dff",
  "debuff crowd-control controller moba",
  "Silence an enemy, and leave them weak and exposed",
  {
    targeting = "enemy",
    range = 16,
    effects = { "silence", "weakened", "vulnerable" },
    cooldown = 10,
    cost = { mana = 25 },
  }
)

ability("instant_heal", "cross", "#6bf0a0", "healing healer rpg", "Heal yourself by 35", {
  label = "Heal",
  targeting = "self",
  heal = 35,
  cooldown = 6,
  cost = { mana = 35 },
})
ability("heal_over_time", "beam", "#8cf5c2", "healing healer moba", "A beam that heals the most hurt ally for 3 s", {
  label = "Renew",
  targeting = "ally",
  range = 14,
  channel = 3,
  channel_interval = 0.5,
  heal = 8,
  cooldown = 8,
  cost = { mana = 30 },
})
ability("cleanse", "sparkle", "#f4fbff", "support healer moba", "Shed every debuff, even while stunned", {
  targeting = "self",
  cancels = { "debuff" },
  cooldown = 12,
  cost = { mana = 20 },
})
ability("barrier", "bubble", "#86d7ff", "defence tank sci-fi", "A shield that absorbs 40", {
  targeting = "self",
  effects = { "shield" },
  cooldown = 10,
  cost = { mana = 25 },
})
ability(
  "rally_banner",
  "banner",
  "#ffcf4d",
  "support buff healer moba",
  "Plant a banner that heals, speeds and empowers allies",
  {
    behaviour = "field",
    targeting = "self",
    cast_time = 0.8,
    radius = 6,
    duration = 8,
    period = 0.5,
    heal = 1.5,
    effects = { { effect = "empowered", duration = 1 }, { effect = "haste", duration = 1, magnitude = 0.5 } },
    cooldown = 18,
    cost = { mana = 40 },
  }
)
ability(
  "time_bubble",
  "hourglass",
  "#8fa8ff",
  "area crowd-control controller sci-fi",
  "A dome in which enemies crawl",
  {
    behaviour = "field",
    targeting = "point",
    cast_time = 1,
    range = 10,
    radius = 5,
    duration = 5,
    period = 0.25,
    effects = { { effect = "slow", duration = 0.4, magnitude = 1.75 } },
    cooldown = 15,
    cost = { mana = 40 },
  }
)
ability(
  "taunt",
  "shout",
  "#ff6b5e",
  "crowd-control defence tank rpg",
  "Draw the enemies within 8 m, and brace for them",
  {
    targeting = "self",
    radius = 8,
    effects = { "taunted", { effect = "fortified", on_caster = true } },
    cooldown = 10,
    cost = { stamina = 20 },
  }
)
ability(
  "decoy",
  "mask",
  "#b9b3ff",
  "summon stealth assassin sci-fi",
  "Vanish, while a double walks on and draws fire",
  {
    behaviour = "decoy",
    distance = 8,
    speed = 5,
    radius = 8,
    duration = 5,
    period = 0.5,
    effects = { { effect = "taunted", duration = 1 }, { effect = "invisible", duration = 2.5, on_caster = true } },
    cooldown = 14,
    cost = { mana = 30 },
  }
)
ability(
  "drone",
  "drone",
  "#6ff2e6",
  "summon damage controller sci-fi shooter",
  "A drone that shoots the nearest enemy for 10 s",
  {
    behaviour = "drone",
    targeting = "self",
    range = 14,
    speed = 40,
    damage = 4,
    duration = 10,
    period = 0.6,
    cooldown = 16,
    cost = { mana = 35 },
  }
)
