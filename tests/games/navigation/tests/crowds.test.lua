local does = {}
on("tick", function()
  local act = does.tick
  return act and act()
end)

-- Ranks of five, going back from `front` along -x.
local function troop(size, front, goal_of)
  local npcs = {}
  for i = 0, size - 1 do
    local from = front + vector(-(i // 5) * 1.2, 0, (i % 5 - 2) * 1.2)
    table.insert(npcs, sent(from, goal_of(from)))
  end
  return npcs
end

local function stay_apart(bodies, gap)
  return function()
    local least = least_gap(bodies)
    assert(least > gap, `two came within {least} m`)
  end
end

local function places_of(npcs)
  local places = {}
  for i, npc in npcs do
    places[i] = npc.position
  end
  return places
end

test("two that meet head on pass each other", function(sim)
  local npcs = { sent(vector(-5, 0, 0), vector(5, 0, 0)), sent(vector(5, 0, 0), vector(-5, 0, 0)) }
  finish(sim, npcs, 2.4, stay_apart(npcs, 0.75))
  expect(places_of(npcs), { vector(5, 0, 0), vector(-5, 0, 0) })
end)

test("it steps round a person, and stops beside one who is its goal", function(sim)
  local ana = sim:join("Ana").player
  ana:teleport(vector(5, 0, 0))
  local npc = sent(vector(0, 0, 0), vector(10, 0, 0))
  finish(sim, { npc }, 2.4, stay_apart({ npc, ana }, 0.8))
  npc:move_to(ana.position)
  finish(sim, { npc }, 1, stay_apart({ npc, ana }, 0.8))
  expect(distance(npc.position, ana.position), 0.82, 0.02)
  expect(count("arrived"), 2)
end)

test("a ring of them crosses its middle", function(sim)
  local npcs = {}
  for i = 1, 24 do
    local at = vector(math.sin(i * math.pi / 12), 0, math.cos(i * math.pi / 12)) * 10
    npcs[i] = sent(at, -at)
  end
  finish(sim, npcs, 12, stay_apart(npcs, 0.55))
  expect(count("arrived"), 24)
end)

test("a crowd gets through a narrow door", function(sim)
  wall(0, -30, 0.4, -0.6)
  wall(0, 0.6, 0.4, 30)
  local npcs = troop(40, vector(-4, 0, 0), function(from)
    return vector(20 + 2 * (from.x + 9), 0, from.z * 2)
  end)
  finish(sim, npcs, 25, stay_apart(npcs, 0.45))
  expect(count("arrived"), 40)
  for _, npc in npcs do
    assert(npc.position.x > 9)
  end
end)

test("two crowds share a door, and one who stands in it is squeezed past", function(sim)
  wall(0, -30, 0.4, -0.6)
  wall(0, 0.6, 0.4, 30)
  local function across(from)
    return vector(-from.x * 2, 0, from.z * 2)
  end
  local npcs = troop(10, vector(-5, 0, 0), across)
  table.move(troop(10, vector(7, 0, 0), across), 1, 10, 11, npcs)
  finish(sim, npcs, 30)
  expect(count("arrived"), 20)
  spawn { position = vector(0.2, 0, 0) }
  travel(sim, vector(-3, 0, 0), vector(3, 0, 0), 5)
end)

test("a crowd pushes nobody off a bridge", function(sim)
  ground(false)
  box(-14, -1, -5, 0, 0, 5)
  box(0, -1, -0.8, 8, 0, 0.8)
  box(6.4, -1, 0.8, 8, 0, 8)
  box(0, -1, 8, 20, 0, 20)
  local npcs = troop(30, vector(-3, 0, 0), function()
    return vector(12, 0, 15)
  end)
  finish(sim, npcs, 25, function()
    for _, npc in npcs do
      assert(npc.on_ground)
    end
  end)
  expect(count("arrived"), 30)
end)

test("many sent to one spot settle round it, and stay still when sent again", function(sim)
  local spot = vector(15, 0, 0)
  local npcs = troop(50, vector(0, 0, 0), function()
    return spot
  end)
  finish(sim, npcs, 12, stay_apart(npcs, 0.55))
  expect(count("arrived"), 50)
  local places = places_of(npcs)
  for _, place in places do
    assert(distance(place, spot) < 5.5, `one is {distance(place, spot)} m off`)
  end
  function does.tick()
    for _, npc in npcs do
      npc:move_to(spot)
    end
  end
  sim:run(2)
  expect(places_of(npcs), places)
  expect(count("unreachable"), 0)
end)

test("those spawned on one point separate as they go", function(sim)
  for _, size in { 2, 20 } do
    local npcs = {}
    for i = 1, size do
      npcs[i] = sent(vector(0, 0, size * 10), vector(30, 0, size * 10))
    end
    sim:run(3)
    stay_apart(npcs, 0.6)()
    finish(sim, npcs, 9)
  end
  expect(count("arrived"), 22)
end)

test("hundreds given goals at once in a new level set off at once, and all get there", function(sim)
  local npcs = {}
  for x = 0, 9 do
    for z = 0, 9 do
      wall(x * 8 + 4, z * 8 - 1, x * 8 + 5, z * 8 + 3)
      for lane = 0, 2 do
        local from = vector(x * 8, 0, z * 8 + lane * 2)
        table.insert(npcs, sent(from, from + vector(9.5, 0, 0)))
      end
    end
  end
  sim:run(TICK)
  for _, npc in npcs do
    expect(npc.velocity:length(), 5, 0.01)
  end
  finish(sim, npcs, 6)
  expect(count("arrived"), 300)
end)
