local workload = require("workload.server")
local rand = workload.rand

entity_kind("thing", "prop")
entity_state("thing", "hp", t.int { min = 0, max = 255 }, 100, { read_by = everyone })
show("thing", everyone, { distance = false })

local things = {}

on("start", function()
  for i = 1, server.entities do
    things[i] = model("box", { kind = "thing", position = vector(rand(32000) / 64, rand(640) / 64, rand(32000) / 64) })
  end
end)

local function step(tick)
  for i = 1 + tick % 4, #things, 4 do
    things[i].position += vector((2 * rand(32) - 31) / 64, (2 * rand(32) - 31) / 64, (2 * rand(32) - 31) / 64)
  end
  for i = 1 + tick % 20, #things, 20 do
    local thing = things[i]
    thing.hp = 1 + (thing.hp + rand(99)) % 100
  end
end

local function values()
  local list = {}
  for _, thing in things do
    local at = thing.position * 64
    table.move({ at.x, at.y, at.z, thing.hp }, 1, 4, #list + 1, list)
  end
  return list
end

workload.define(step, values, function()
  for _, thing in things do
    print("holds", thing, thing.position.x, thing.position.y, thing.position.z, thing.hp)
  end
end)
