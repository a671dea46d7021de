local events = 0

on("bought", function()
  events += 1
end)

on("report", function()
  for _, player in players do
    if player.coins then
      print("holds", player, player.coins)
    end
  end
  print("events", events)
  print("reported")
end)
