return {
  behaviour = "siphon",
  icon = "drop",
  colour = "#ff5c8a",
  description = "Drain an enemy, and then press Q to tear free",
  tags = { "damage", "assassin" },
  targeting = "enemy",
  range = 14,
  damage = 4,
  cooldown = 6,
  cost = { mana = 20 },
}
