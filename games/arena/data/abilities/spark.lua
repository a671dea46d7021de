return {
  extends = "chain_lightning",
  colour = "#8cf5c2",
  description = "A quick bolt at the nearest enemy",
  count = 1,
  damage = 13,
  cooldown = 0.6,
  cost = {},
}
