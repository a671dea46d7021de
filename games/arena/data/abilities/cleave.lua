return {
  behaviour = "cone",
  icon = "sword",
  colour = "#ffd9a8",
  description = "Cut everyone in front",
  range = 3.2,
  angle = 150,
  damage = 18,
  cooldown = 0.6,
}
