local workload = require("workload.server")
local rand = workload.rand

local FIELD, RADIUS, TEAMS = 500, 60, 4

entity_kind("thing", "prop")
entity_state("thing", "hp", t.int { min = 0, max = 255 }, 100, { read_by = everyone })
player_state("score", t.int { min = 0 }, 0, { read_by = everyone })
player_state("ammo", t.int { min = 0 }, 0, { read_by = team })
player_state("coins", t.int { min = 0 }, 0, { read_by = owner })
server.view_distance = RADIUS

-- Each mover's entity, place and stride. Plain arrays are quicker to walk than a table for each.
local clients, count = server.clients, server.clients + server.entities
local movers, xs, ys, zs, dxs, dzs = {}, {}, {}, {}, {}, {}

on("start", function()
  for i = 1, count do
    local stride = if i <= clients then 1 else 5
    xs[i], ys[i], zs[i] = rand(32000) / 64, rand(640) / 64, rand(32000) / 64
    dxs[i], dzs[i] = stride * (2 * rand(12) - 11) / 64, stride * (2 * rand(12) - 11) / 64
    movers[i] = i > clients and model("box", { kind = "thing", position = vector(xs[i], ys[i], zs[i]) })
  end
end)

on("joined", function(e)
  local i = #players
  movers[i] = e.player
  e.player.team = (i - 1) % TEAMS
  e.player:set_movement { mode = "frozen" }
  e.player.position = vector(xs[i], ys[i], zs[i])
end)

local function move(first, last, step)
  for i = first, last, step do
    local x, z = xs[i] + dxs[i], zs[i] + dzs[i]
    if x < 0 or x >= FIELD then
      dxs[i] = -dxs[i]
      x = xs[i] + dxs[i]
    end
    if z < 0 or z >= FIELD then
      dzs[i] = -dzs[i]
      z = zs[i] + dzs[i]
    end
    xs[i], zs[i] = x, z
    movers[i].position = vector(x, ys[i], z)
  end
end

local function step(tick)
  move(1, clients, 1)
  move(clients + 1 + tick % 5, count, 5)
  for i = 1 + tick % 30, clients, 30 do
    local player = players[i]
    player.score += 1 + rand(10)
    player.ammo += 1 + rand(10)
    player.coins += 1 + rand(10)
  end
end

local function values()
  local list = {}
  for _, mover in movers do
    table.move({ mover.position.x * 64, mover.position.z * 64 }, 1, 2, #list + 1, list)
  end
  for _, player in players do
    table.move({ player.score, player.ammo, player.coins }, 1, 3, #list + 1, list)
  end
  return list
end

-- By brute force, so that the check covers the engine's grid and groups.
workload.define(step, values, function(viewer)
  for i, mover in movers do
    if (xs[i] - xs[1]) ^ 2 + (zs[i] - zs[1]) ^ 2 <= RADIUS ^ 2 then
      print("holds", mover, xs[i], ys[i], zs[i], mover.hp or mover.health)
    end
  end
  for _, player in players do
    local ammo = if player.team == viewer.team then player.ammo else nil
    print("holds", `the record of {player}`, player.score, ammo, if player == viewer then player.coins else nil)
  end
end)
