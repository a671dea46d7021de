on("report", function()
  for _, thing in entities("thing") do
    print("holds", thing, thing.position.x, thing.position.y, thing.position.z, thing.hp)
  end
  print("reported")
end)
