local does = {}
on("tick", function()
  local act = does.tick
  return act and act()
end)

test("a lone NPC sets off in the next tick, keeps its speed and stops on the goal", function(sim)
  for _, solids in { false, true } do
    if solids then
      ground(false)
      box(-50, -1, -50, 50, 0, 50)
    end
    local goal = vector(24.3, 0, 32.4)
    local npc = sent(vector(0, 0, 0), goal)
    expect(npc.goal, goal)
    local seconds = finish(sim, { npc }, 9, function(tick)
      expect(npc.position, vector(0.6, 0, 0.8) * math.min(5 * tick * TICK, 40.5), 0.01)
    end)
    expect(seconds, 8.1, 1.5 * TICK)
    sim:run(1)
    expect(npc.position, goal, if solids then 1e-5 else 0)
    expect(table.remove(outcomes), { name = "arrived", player = npc, goal = goal })
    expect(outcomes, {})
    npc:remove()
  end
end)

test("it can sprint, and stop short", function(sim)
  local npc = sent(vector(0, 0, 0), vector(20, 0, 0), { sprint = true, within = 4 })
  expect(finish(sim, { npc }, 3), 2, 1.5 * TICK)
  expect(npc.position, vector(16, 0, 0), 0.01)
  expect(count("arrived"), 1)
end)

test("being near enough through a wall does not count", function(sim)
  wall(-0.1, -6, 0.1, 6)
  local npc = sent(vector(-1, 0, 0), vector(1, 0, 0), { within = 3 })
  finish(sim, { npc }, 5)
  assert(npc.position.x > 0)
end)

test("stop ends the order without an event", function(sim)
  local npc = sent(vector(0, 0, 0), vector(20, 0, 0))
  sim:run(1)
  npc:stop()
  sim:run(1)
  expect(npc.goal, nil)
  expect(npc.position, vector(5, 0, 0), 0.01)
  expect(outcomes, {})
end)

test("a prop is put there, and what makes no sense is refused", function(sim)
  local crate, npc, ana = model("crate"), spawn(), sim:join("Ana").player
  crate:move_to(vector(1, 2, 3))
  expect(crate.position, vector(1, 2, 3))
  fails("people steer themselves", ana.move_to, ana, vector(0, 0, 0))
  fails("people steer themselves", ana.stop, ana)
  fails("within", npc.move_to, npc, vector(0, 0, 0), { within = -1 })
  fails("move_to and stop change it", function()
    npc.goal = vector(0, 0, 0)
  end)
end)

test("a flyer goes straight, and gives up at a wall", function(sim)
  wall(4, -9, 5, 9)
  local high, low = sent(vector(0, 4, 0), vector(8, 10, 0)), sent(vector(0, 0.5, 3), vector(8, 0.5, 3))
  high:set_movement { mode = "fly" }
  low:set_movement { mode = "fly" }
  sim:run(1)
  expect(high.position, vector(4, 7, 0), 0.01)
  finish(sim, { high, low }, 6)
  expect(high.position, vector(8, 10, 0))
  expect({ count("arrived"), count("unreachable") }, { 1, 1 })
end)

test("the dead do not walk, and the frozen wait", function(sim)
  local dead, frozen = sent(vector(0, 0, 0), vector(9, 0, 0)), sent(vector(0, 0, 5), vector(9, 0, 5))
  dead:hurt(1000)
  frozen:set_movement { mode = "frozen" }
  sim:run(6)
  expect({ dead.position, frozen.position }, { vector(0, 0, 0), vector(0, 0, 5) })
  expect(dead.goal, nil)
  expect(outcomes, {})
  frozen:set_movement { mode = "walk" }
  finish(sim, { frozen }, 2)
  expect(frozen.position, vector(9, 0, 5))
end)

test("a chase among walls never breaks stride", function(sim)
  for x = 0, 40, 8 do
    wall(x, -3, x + 1, 3)
  end
  local npc, goal = spawn { position = vector(-8, 0, 0) }, vector(6, 0, 4)
  function does.tick()
    goal += vector(3 * TICK, 0, 0)
    npc:move_to(goal, { within = 1 })
  end
  sim:run(0.2)
  while #outcomes == 0 do
    local before = npc.position
    sim:run(TICK)
    assert(#outcomes > 0 or distance(before, npc.position) > 4.5 * TICK, "it slowed")
    assert(goal.x < 35, "it never caught up")
  end
  expect(outcomes[1].name, "arrived")
  expect(distance(npc.position, goal), 1, 0.15)
end)

test("it finds a new way after a teleport or a knockback", function(sim)
  room(0, 0, 3, 1.2)
  local npc = sent(vector(10, 0, 0), vector(20, 0, 0))
  sim:run(0.5)
  npc:teleport(vector(2, 0, 0))
  assert(finish(sim, { npc }, 8) < 7.5)
  expect(npc.position, vector(20, 0, 0))
  npc:teleport(vector(-5, 0, 0))
  npc:move_to(vector(-5, 0, 20))
  sim:run(TICK)
  npc:start_move("knockback", { to = vector(2, 0, 0) })
  finish(sim, { npc }, 7)
  expect(npc.position, vector(-5, 0, 20))
  expect({ count("arrived"), count("unreachable") }, { 2, 0 })
end)

test("it turns aside for a new wall before it gets there", function(sim)
  local npc = sent(vector(0, 0, 0), vector(30, 0, 0))
  sim:run(1)
  wall(20, -5, 21, 5)
  finish(sim, { npc }, 6, function()
    assert(not npc.on_wall)
  end)
  expect(npc.position, vector(30, 0, 0))
end)

test("a door that opens lets it in after all", function(sim)
  room(20, 0, 3, 2)
  local door = wall(16.7, -1, 17, 1)
  local npc = sent(vector(0, 0, 0), vector(20, 0, 0))
  sim:run(1)
  expect(count("unreachable"), 1)
  door:remove()
  finish(sim, { npc }, 4)
  expect(npc.position, vector(20, 0, 0))
  expect(count("arrived"), 1)
end)

test("a failed handler leaves neither its wall nor its order", function(sim)
  wall(0, 20, 30, 21)
  wall(0, -21, 30, -20)
  local npc = sent(vector(0, 0, 0), vector(30, 0, 0))
  function does.tick()
    does.tick = nil
    wall(10, -5, 11, 5)
    npc:move_to(vector(-9, 0, 0))
    error(`{#find_path(vector(0, 0, 0), vector(30, 0, 0))} corners`)
  end
  finish(sim, { npc }, 6.1, function()
    expect(npc.position.z, 0)
  end)
  reported_once(sim, "4 corners")
  expect(npc.position, vector(30, 0, 0))
  expect(#find_path(vector(0, 0, 0), vector(30, 0, 0)), 2)
end)

test("find_path in an endless loop is stopped", function(sim)
  box(-5000, 5, -5000, 5000, 6, 5000)
  function does.tick()
    does.tick = nil
    while true do
      find_path(vector(0, 0, 0), vector(4000, 0, 3000))
    end
  end
  sim:run(TICK)
  reported_once(sim, "time budget")
end)
