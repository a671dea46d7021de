on("report", function()
  for _, fighter in entities("fighter") do
    local chill = fighter:effect("chilled")
    print("holds", fighter, fighter.health, fighter.mana, #fighter:effects(), chill and chill.stacks or 0)
  end
  print("reported")
end)
