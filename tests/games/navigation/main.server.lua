-- What the tests share, as globals. Each builds its own level.
require("checks.server")

outcomes = {}
for _, name in { "arrived", "unreachable" } do
  on(name, function(e)
    table.insert(outcomes, { name = name, player = e.player, goal = e.goal })
  end)
end

function count(name)
  local found = 0
  for _, outcome in outcomes do
    found += if outcome.name == name then 1 else 0
  end
  return found
end

function distance(a, b)
  return (a - b):length()
end

-- A block from one corner to the other.
function box(x0, y0, z0, x1, y1, z1)
  return block { position = vector(x0 + x1, y0 + y1, z0 + z1) / 2, size = vector(x1 - x0, y1 - y0, z1 - z0) }
end

function wall(x0, z0, x1, z1)
  return box(x0, 0, z0, x1, 3, z1)
end

-- Four walls around a point, with a door of this width to the -x.
function room(x, z, half, door)
  wall(x - half, z - half - 0.3, x + half, z - half)
  wall(x - half, z + half, x + half, z + half + 0.3)
  wall(x + half, z - half, x + half + 0.3, z + half)
  wall(x - half - 0.3, z - half, x - half, z - door / 2)
  wall(x - half - 0.3, z + door / 2, x - half, z + half)
end

function sent(from, to, options)
  local npc = spawn { position = from }
  npc:move_to(to, options)
  return npc
end

-- Runs until none of them has a goal, calling `watch` after each tick, and returns the seconds that took.
function finish(sim, npcs, most, watch)
  for tick = 1, most / TICK do
    sim:run(TICK)
    if watch then
      watch(tick)
    end
    local going = false
    for _, npc in npcs do
      going = going or npc.goal ~= nil
    end
    if not going then
      return tick * TICK
    end
  end
  for _, npc in npcs do
    if npc.goal then
      error(`after {most} s, one is at {npc.position} on its way to {npc.goal}`, 2)
    end
  end
end

-- Has a new NPC go all the way, and returns the seconds that took.
function travel(sim, from, to, most, watch)
  local npc, before = sent(from, to), count("arrived")
  local seconds = finish(sim, { npc }, most, watch and function()
    watch(npc)
  end)
  if count("arrived") ~= before + 1 or distance(npc.position, to) > 0.1 then
    error(`it ended at {npc.position}, not at {to}, with "{outcomes[#outcomes].name}"`, 2)
  end
  npc:remove()
  return seconds
end

function least_gap(bodies)
  local least, places = math.huge, {}
  for i, body in bodies do
    places[i] = body.position
    for j = 1, i - 1 do
      least = math.min(least, distance(places[i], places[j]))
    end
  end
  return least
end
