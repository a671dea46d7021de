local workload = require("workload.server")
local rand = workload.rand

local FIELD, RADIUS, TEAMS = 500, 60, 4

entity_kind("thing", "prop")
entity_state("thing", "hp", t.int { min = 0, max = 255 }, 100, { read_by = everyone })
player_state("score", t.int { min = 0 }, 0, { read_by = everyone })
player_state("ammo", t.int { min = 0 }, 0, { read_by = team })
player_state("coins", t.int { min = 0 }, 0, { read_by = owner })
server.view_distance = RADIUS

local clients, movers = server.clients, {}

on("start", function()
  for i = 1, clients + server.entities do
    local stride = if i <= clients then 1 else 5
    local x, y, z = rand(32000) / 64, rand(640) / 64, rand(32000) / 64
    local mover = { x = x, y = y, z = z }
    mover.dx, mover.dz = stride * (2 * rand(12) - 11) / 64, stride * (2 * rand(12) - 11) / 64
    mover.entity = i > clients and model("box", { kind = "thing", position = vector(x, y, z) })
    movers[i] = mover
  end
end)

on("joined", function(e)
  local mover = movers[#players]
  mover.entity = e.player
  e.player.team = (#players - 1) % TEAMS
  e.player:set_movement { mode = "frozen" }
  e.player.position = vector(mover.x, mover.y, mover.z)
end)

local function move(mover)
  local x, z = mover.x + mover.dx, mover.z + mover.dz
  if x < 0 or x >= FIELD then
    mover.dx = -mover.dx
    x = mover.x + mover.dx
  end
  if z < 0 or z >= FIELD then
    mover.dz = -mover.dz
    z = mover.z + mover.dz
  end
  mover.x, mover.z = x, z
  mover.entity.position = vector(x, mover.y, z)
end

local function step(tick)
  for i = 1, clients do
    move(movers[i])
  end
  for i = clients + 1 + tick % 5, #movers, 5 do
    move(movers[i])
  end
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
    table.move({ mover.entity.position.x * 64, mover.entity.position.z * 64 }, 1, 2, #list + 1, list)
  end
  for _, player in players do
    table.move({ player.score, player.ammo, player.coins }, 1, 3, #list + 1, list)
  end
  return list
end

-- By brute force, so that the check covers the engine's grid and groups.
workload.define(step, values, function(viewer)
  for _, mover in movers do
    if (mover.x - movers[1].x) ^ 2 + (mover.z - movers[1].z) ^ 2 <= RADIUS ^ 2 then
      print("holds", mover.entity, mover.x, mover.y, mover.z, mover.entity.hp or mover.entity.health)
    end
  end
  for _, player in players do
    local ammo = if player.team == viewer.team then player.ammo else nil
    print("holds", `the record of {player}`, player.score, ammo, if player == viewer then player.coins else nil)
  end
end)
