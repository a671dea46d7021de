local function length_of(path)
  local length = 0
  for i = 2, #path do
    length += distance(path[i - 1], path[i])
  end
  return length
end

test("it goes round a wall by the nearer end, anywhere in the world", function(sim)
  for _, at in { 0, -1003, 70001, 999000 } do
    wall(at - 0.5, at - 4, at + 0.5, at + 15)
    local from, to = vector(at - 6, 0, at), vector(at + 6, 0, at)
    local path = find_path(from, to)
    expect({ path[1], path[#path] }, { from, to }, 0.001)
    expect(length_of(path), 15.3, 0.5)
    travel(sim, from, to, 3.8)
  end
end)

test("a door 1.2 m wide works at any angle and offset, and one of 0.7 m does not", function(sim)
  for i = 0, 23 do
    local middle, angle = vector(i * 40.37, 0, i * 0.41), math.rad(i * 7)
    local along, across = vector(math.sin(angle), 0, math.cos(angle)), vector(math.cos(angle), 0, -math.sin(angle))
    for _, side in { -1, 1 } do
      block { position = middle + across * 5.6 * side + vector(0, 1.5, 0), size = vector(10, 3, 0.4), facing = i * 7 }
    end
    travel(sim, middle - along * 3 + across * 2, middle + along * 3 + across * 2, 2.2)
  end
  room(0, 100, 3, 0.7)
  expect(find_path(vector(-9, 0, 100), vector(0, 0, 100)), nil)
end)

test("it takes a ramp to the floor above, and back", function(sim)
  box(0, 2.7, -5, 10, 3, 5)
  ramp { position = vector(-2, 1.5, 3), size = vector(2, 3, 4), facing = 90 }
  travel(sim, vector(5, 0, -2), vector(5, 3, -2), 6)
  travel(sim, vector(5, 3, -2), vector(5, 0, -2), 6, function(npc)
    assert(npc.velocity.y > -3, "it fell")
  end)
end)

test("it climbs steps, but not a ledge or a steep slope", function(sim)
  for step = 1, 6 do
    box(step * 0.5, 0, -1, 8, step * 0.4, 1)
  end
  travel(sim, vector(6, 0, 4), vector(6, 2.4, 0), 4)
  box(20, 0, -3, 26, 0.6, 3)
  expect(find_path(vector(15, 0, 0), vector(23, 0.6, 0)), nil)
  box(40, 0, -3, 46, 6, 3)
  ramp { position = vector(38, 3, 0), size = vector(6, 6, 4), facing = 90 }
  expect(find_path(vector(30, 0, 0), vector(43, 6, 0)), nil)
end)

test("it keeps to a winding bridge over the void", function(sim)
  ground(false)
  box(-4, -1, -4, 0, 0, 4)
  box(0, -1, 2, 10, 0, 3.4)
  box(8.6, -1, -9, 10, 0, 2)
  box(10, -1, -9, 20, 0, -4)
  travel(sim, vector(-2, 0, -3), vector(18, 0, -5), 8, function(npc)
    assert(npc.on_ground)
  end)
end)

test("floors far above and below each other all work", function(sim)
  box(-9, 899, -9, 9, 900, 9)
  box(-1, 900, -4, 1, 903, 4)
  wall(-1, -4, 1, 4)
  travel(sim, vector(-5, 900, 0), vector(5, 900, 0), 4)
  travel(sim, vector(-5, 0, 0), vector(5, 0, 0), 4)
  ground { height = -7 }
  travel(sim, vector(-5, -7, 0), vector(5, -7, 0), 2.1)
end)

test("a goal in the air or just inside a wall means the nearest standing place", function(sim)
  wall(10, -10, 30, 10)
  local npcs = {
    sent(vector(0, 0, 0), vector(10.6, 1, 0)),
    sent(vector(0, 0, 5), vector(8, 40, 5)),
    sent(vector(0, 0, -5), vector(8, -3, -5)),
  }
  finish(sim, npcs, 3)
  expect(count("arrived"), 3)
  expect(npcs[1].position, vector(9.5, 0, 0), 0.15)
  expect({ npcs[2].position, npcs[3].position }, { vector(8, 0, 5), vector(8, 0, -5) })
  expect(find_path(vector(18, 0, 0), vector(22, 0, 0)), nil)
end)

test("a sealed room is reported once, and it goes as near as it can", function(sim)
  room(20, 0, 3, 0)
  local goal = vector(22, 0, 0)
  local npc = sent(vector(0, 0, 0), goal)
  finish(sim, { npc }, 9)
  expect(outcomes, { { name = "unreachable", player = npc, goal = goal } })
  expect(npc.position, vector(23.8, 0, 0), 0.2)
  expect(find_path(vector(0, 0, 0), goal), nil)
end)

test("so is the far side of a pit, and the outside of a prison", function(sim)
  ground(false)
  box(-9, -1, -9, 9, 0, 9)
  box(12, -1, -9, 20, 0, 9)
  room(-4, 0, 2, 0)
  local free, held = sent(vector(0, 0, 5), vector(15, 0, 5)), sent(vector(-4, 0, 0), vector(5, 0, 0))
  finish(sim, { free, held }, 4)
  expect(count("unreachable"), 2)
  expect({ free.position, held.position }, { vector(8.5, 0, 5), vector(-2.5, 0, 0) }, 0.2)
end)

test("one that a platform holds back gives up", function(sim)
  platform { path = { vector(5, 1.5, 0), vector(5, 1.5, 0.1) }, size = vector(1, 3, 40), speed = 0.01 }
  finish(sim, { sent(vector(0, 0, 0), vector(10, 0, 0)) }, 6)
  expect({ count("arrived"), count("unreachable") }, { 0, 1 })
end)

test("a goal a kilometre off, behind a long wall, holds up nobody else", function(sim)
  wall(500, -200, 501, 200)
  wall(0, 20, 1, 24)
  local far = sent(vector(0, 0, 0), vector(1000, 0, 0))
  far:set_movement { walk_speed = 50 }
  sim:run(TICK)
  assert(far.position.x > 1)
  travel(sim, vector(-3, 0, 22), vector(4, 0, 22), 2.2)
  finish(sim, { far }, 30)
  expect(far.position, vector(1000, 0, 0))
  expect(count("unreachable"), 0)
end)

test("a way over more tiles than are kept is walked in legs", function(sim)
  wall(-9, -9, -8, -8)
  wall(19990, -2, 19991, 2)
  local npc = sent(vector(0, 0, 1), vector(20000, 0, 0))
  npc:set_movement { walk_speed = 1000 }
  finish(sim, { npc }, 30)
  expect(npc.position, vector(20000, 0, 0))
  expect(count("unreachable"), 0)
end)

test("among random blocks, every path that is found can be walked", function(sim)
  math.randomseed(7)
  local function place()
    return vector(math.random() * 40 - 20, 0, math.random() * 40 - 20)
  end
  for _ = 1, 70 do
    local size = vector(0.3 + math.random() * 5, 0.2 + math.random() * 3, 0.3 + math.random() * 2)
    local make = if math.random(4) == 1 then ramp else block
    make { position = place() + vector(0, size.y / 2, 0), size = size, facing = math.random(360) }
  end
  local walked = 0
  for _ = 1, 60 do
    local path = find_path(place(), place())
    if path then
      local npc = sent(path[1] + vector(0, 0.2, 0), path[#path])
      finish(sim, { npc }, 1.5 + length_of(path) / 4.5)
      assert(outcomes[#outcomes].name == "arrived", `from {path[1]} to {path[#path]}, it ended at {npc.position}`)
      expect(npc.position, path[#path], 0.4)
      npc:remove()
      walked += 1
    end
  end
  assert(walked > 45)
end)
