local workload = require("workload.server")

local ITEM, COUNT = t.int { min = 0, max = 999 }, t.int { min = 1, max = 10 }

player_state("coins", t.int { min = 0 }, 1000000, { read_by = owner })
event("bought", t.record { player = t.player, item = ITEM, count = COUNT }, { read_by = team })

on("joined", function(e)
  e.player.team = (#players - 1) % math.ceil(server.clients / 5)
end)

-- The driver sends exactly the default rate, so a late burst from it needs room.
on_request("buy", t.record { item = ITEM, count = COUNT }, function(e)
  local player, price = e.player, (1 + e.item % 7) * e.count
  if player.coins >= price then
    player.coins -= price
    emit("bought", { player = player, item = e.item, count = e.count })
  end
end, { rate = 20, burst = 40 })

local function values()
  local list = {}
  for i, player in players do
    list[i] = player.coins
  end
  return list
end

workload.define(function() end, values, function(viewer)
  print("holds", viewer, viewer.coins)
end)
