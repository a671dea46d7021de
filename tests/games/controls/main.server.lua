require("checks.server")

asked = {}

player_state("deeds", t.string, "", { read_by = owner })
player_state("secret", t.string, "", { read_by = owner + spectators })
-- Where the server has the body, which a client's prediction cannot fake.
player_state("truth", t.vector, vector(0, 0, 0), { read_by = owner })
player_state("aim", t.vector, vector(0, 0, 1), { read_by = owner })
event("attempt", t.record { deed = t.string }, { read_by = everyone })

spawn_point { position = vector(0, 0, 0), facing = 90 }
block { position = vector(0, 3, 20), size = vector(20, 6, 0.2), colour = "#c98f5a" }
for step = 1, 8 do
  block { position = vector(40 + step, step * 0.15, -20), size = vector(1, step * 0.3, 4) }
end
model("flag", { position = vector(12, 1, 3), size = 2 })

on("joined", function(e)
  e.player.team = 1
end)

on("respawning", function(e)
  e.delay = 600
end)

on("tick", function()
  for _, player in players do
    player.truth, player.aim = player.position, player:gaze()
  end
end)

on_request("act", t.record { deed = t.string }, function(e)
  table.insert(asked, e.deed)
  e.player.deeds = (e.player.deeds .. " " .. e.deed):sub(-60)
  if e.deed == "die" then
    e.player:hurt(1000)
  end
end, { rate = 100, burst = 100 })

on_request("try", t.record { deed = t.string }, function(e)
  emit("attempt", { deed = e.deed })
end)

function attempt(sim, deed)
  emit("attempt", { deed = deed })
  sim:run(3 * TICK)
end
