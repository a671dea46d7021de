on("report", function()
  for _, entity in entities() do
    local at = entity.position
    if at then
      print("holds", entity, at.x, at.y, at.z, entity.hp or entity.health)
    end
  end
  for _, player in players do
    print("holds", `the record of {player}`, player.score, player.ammo, player.coins)
  end
  print("reported")
end)
