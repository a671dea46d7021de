return {
  extends = "fireball",
  colour = "#d96bff",
  cast_time = 1,
  speed = 10,
  radius = 1.2,
  damage = 9,
  effects = {},
  cooldown = 3,
  cost = {},
}
