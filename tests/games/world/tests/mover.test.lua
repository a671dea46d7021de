local function walk(sim, client, input, seconds)
  client:input(input)
  sim:run(seconds)
  client:input {}
  sim:run(0.6)
  return client.player.position
end

test("a wall stops a body at its radius, which then slides along it and says so", function(sim)
  box(3, 1, 0, 0.02, 2, 100)
  local ana = sim:join("Ana")
  ana:input { move = vector(1, 0, 1):unit() }
  sim:run(2)
  expect(ana.player.position, vector(2.59, 0, 7.07), 0.02)
  expect({ ana.player.on_wall, ana.player.on_ground }, { true, true })
  expect(ana.player.wall_normal, WEST, 1e-4)
  walk(sim, ana, { move = WEST }, 0.2)
  expect(ana.player.on_wall, false)
end)

test("steps are climbed at full speed, and a ledge takes a jump", function(sim)
  for step = 1, 5 do
    box(1.5 + step + 10, step * 0.2, 0, 20, step * 0.4, 4)
  end
  box(20, 2.5, 0, 20, 1, 4)
  local ana = sim:join("Ana")
  expect(walk(sim, ana, { move = EAST }, 1.6), vector(8, 2, 0), 0.01)
  expect(walk(sim, ana, { move = EAST }, 1), vector(9.6, 2, 0), 0.01)
  expect(walk(sim, ana, { move = EAST, jump = true }, 0.7).y, 3)
end)

test("it keeps to a ramp going up and down, and stands still on it", function(sim)
  ramp { position = vector(7, 2.5, 0), size = vector(4, 5, 10), facing = 90 }
  local ana = sim:join("Ana")
  local middle = walk(sim, ana, { move = EAST }, 1.4)
  expect(middle, vector(7, 2.55, 0), 0.02)
  sim:run(2)
  expect(ana.player.position, middle)
  ana:input { move = WEST, sprint = true }
  for _ = 1, 30 do
    sim:run(TICK)
    expect(ana.player.on_ground)
  end
  expect(ana.player.position.y, 0)
end)

test("a steep slope can be neither walked nor jumped up, and sheds what lands on it", function(sim)
  ramp { position = vector(4, 4, 0), size = vector(8, 8, 4), facing = 90 }
  local ana = sim:join("Ana")
  ana:input { move = EAST, jump = true, sprint = true }
  for _ = 1, 120 do
    sim:run(TICK)
    expect(ana.player.position.y < 1.3)
  end
  ana:input {}
  ana.player:teleport(vector(4, 5, 0))
  sim:run(1.5)
  expect({ ana.player.position.y, ana.player.on_ground }, { 0, true })
end)

test("a ceiling ends a jump, and a low one cannot be squeezed under", function(sim)
  box(0, 2.5, 0, 4, 0.4, 4)
  box(6, 1.7, 0, 4, 0.4, 4)
  local ana, highest = sim:join("Ana"), 0
  ana:input { jump = true }
  for _ = 1, 30 do
    sim:run(TICK)
    highest = math.max(highest, ana.player.position.y)
  end
  expect(highest, 0.5, 0.01)
  expect(walk(sim, ana, { move = EAST }, 2).x < 3.7)
end)

test("the air keeps a body's speed, and air control steers it", function(sim)
  local ana = sim:join("Ana")
  local function jump_then(move)
    ana.player:teleport(STILL)
    ana:input { move = EAST, jump = true }
    sim:run(0.1)
    ana:input { move = move }
    sim:run(0.5)
    local position = ana.player.position
    walk(sim, ana, {}, 0.2)
    return position
  end
  expect(jump_then(STILL).x, 3, 0.01)
  expect(jump_then(NORTH).z > 1.5)
  ana.player:set_movement { air_control = 0 }
  expect(jump_then(NORTH).z, 0)
end)

test("speeds and the jump can be set, and a velocity launches", function(sim)
  local ana, highest = sim:join("Ana"), 0
  ana.player:set_movement { walk_speed = 2, jump_height = 3 }
  expect(walk(sim, ana, { move = EAST }, 1).x, 2, 0.01)
  ana:input { jump = true }
  for _ = 1, 30 do
    sim:run(TICK)
    highest = math.max(highest, ana.player.position.y)
  end
  expect(highest, 3, 0.02)
  walk(sim, ana, {}, 1)
  ana.player.velocity = vector(0, 10, 4)
  sim:run(2)
  expect(ana.player.position, vector(2, 0, 4), 0.15)
end)

test("a flyer is stopped by solids unless it does not collide, and the frozen stay put", function(sim)
  box(0, 5, 0, 4, 0.2, 4)
  local ana = sim:join("Ana")
  ana.player:set_movement { mode = "fly" }
  expect(walk(sim, ana, { move = vector(0, 1, 0) }, 2).y, 3.1, 0.01)
  ana.player:set_movement { collide = false }
  expect(walk(sim, ana, { move = vector(0, 1, 0) }, 1).y, 8.1, 0.01)
  ana.player:set_movement { mode = "frozen", collide = true }
  expect(walk(sim, ana, { move = EAST, jump = true }, 1), vector(0, 8.1, 0), 0.01)
  expect({ ana.player:start_move("dash") }, { false, "frozen" })
  ana.player:set_movement { mode = "walk" }
  sim:run(1)
  expect(ana.player.position.y, 5.1, 1e-5)
end)

test("a long fall onto a block hurts, and the void kills", function(sim)
  ground(false)
  box(0, -0.5, 0, 4, 1, 4)
  local ana = sim:join("Ana")
  ana.player:teleport(vector(0, 10, 0))
  sim:run(1.5)
  expect(ana.player.health, 100 - 6 * (20 - 14), 0.1)
  walk(sim, ana, { move = EAST }, 2.5)
  expect({ #heard.fell, ana.player.health }, { 2, 0 })
  sim:run(3)
  expect({ ana.player.position, ana.player.health }, { STILL, 100 })
end)

test("a body that is put inside a solid, or has one put on it, comes out the short way", function(sim)
  local ana = sim:join("Ana")
  box(0, 0, 0, 50, 1, 50)
  sim:run(0.2)
  expect(ana.player.position, vector(0, 0.5, 0), 1e-5)
  box(-0.8, 5, 0, 2, 10, 20)
  sim:run(0.2)
  expect(ana.player.position, vector(0.7, 0.5, 0), 0.11)
  box(0, 10, 0, 40, 20, 40)
  sim:run(0.2)
  expect(ana.player.position.y, 20, 0.01)
end)

test("solids follow their entities, and one that a failed handler made is not there", function(sim)
  local ana = sim:join("Ana")
  local door = block { kind = "door", position = vector(2, 1, 0), size = vector(1, 2, 4) }
  expect(walk(sim, ana, { move = EAST }, 1).x, 1.1, 0.01)
  door.position += EAST
  door:set_look { size = vector(4, 2, 2), facing = 90 }
  expect(walk(sim, ana, { move = EAST }, 1).x, 1.6, 0.01)
  function hooks.try()
    door:remove()
    box(-1, 1, 0, 1, 2, 4)
    expect(raycast(vector(0, 1, 1), vector(-9, 1, 1)))
    error("undone")
  end
  emit("try")
  reported_once(sim, "undone")
  expect(walk(sim, ana, { move = EAST }, 1).x, 1.6, 0.01)
  expect(walk(sim, ana, { move = WEST }, 1).x, -3.4, 0.01)
  model("cylinder", { solid = true, position = vector(-6, 1, 0), size = 2 })
  expect(walk(sim, ana, { move = WEST }, 0.3).x, -4.6, 0.05)
  expect(ana.me.position, ana.player.position)
end)

test("a platform carries its rider along and up, and pushes whoever is in its way", function(sim)
  local lift = platform { size = vector(4, 0.5, 4), path = { vector(0, 1, 0), vector(6, 9, 0) }, speed = 5, pause = 1 }
  local rider = spawn { position = vector(1, 1.25, 0) }
  local pushed = spawn { position = vector(3, 0, 20) }
  platform { size = 2, path = { vector(0, 1, 20), vector(10, 1, 20) }, speed = 4 }
  sim:run(2)
  expect(lift.position, vector(3, 5, 0), 1e-3)
  expect({ rider.position, rider.riding }, { vector(4, 5.25, 0), lift }, 1e-3)
  expect(pushed.position, vector(9.4, 0, 20), 0.01)
  sim:run(4)
  expect(rider.position, vector(1, 1.25, 0), 1e-3)
  expect(heard.fell, {})
  fails("two positions", platform, { path = { STILL } })
end)

test("forced moves end on their distance and leave no slide", function(sim)
  local ana = sim:join("Ana", { latency = 0.1 })
  for _, case in
    {
      { "dash", { direction = vector(3, 9, 4), distance = 5 }, vector(3, 0, 4) },
      { "leap", { to = vector(-7, 0, 2), height = 3, duration = 0.77 }, vector(-7, 0, 2) },
      { "pull", { to = vector(20, 0, 0), distance = 8.3, speed = 33 }, vector(8.3, 0, 0) },
      { "knockback", { from = vector(0, 1, -1), distance = 2.5 }, vector(0, 0, 2.5) },
      { "knockback", { direction = WEST, height = 1 }, vector(-4, 0, 0) },
    }
  do
    ana.player:teleport(STILL)
    expect(ana.player:start_move(case[1], case[2]), true)
    expect(ana.player.move, case[1])
    sim:run(2)
    expect({ ana.player.position, ana.me.position, ana.player.velocity }, { case[3], case[3], STILL }, 1e-3)
    expect(table.remove(heard.move_ended), { player = ana.player, move = case[1], outcome = "finished" })
  end
  fails('no move "dsah" (did you mean "dash"', ana.player.start_move, ana.player, "dsah")
  fails("start_move: dash.distance", ana.player.start_move, ana.player, "dash", { distance = 0 / 0 })
end)

test("a forced move stops at a wall however fast it is, and a teleport or another move ends it", function(sim)
  box(10, 2, 0, 0.01, 4, 400)
  local npc = spawn {}
  npc:start_move("dash", { direction = vector(1, 0, 1), distance = 1000, duration = 0 })
  sim:run(TICK)
  expect(npc.position, vector(9.595, 0, 9.595), 0.02)
  npc:start_move("dash", { direction = NORTH, distance = 3 })
  sim:run(1)
  expect(npc.position.z, 12.595, 0.02)
  npc:start_move("leap")
  npc:start_move("pull", { to = vector(0, 30, 0) })
  sim:run(0.2)
  npc:teleport(STILL)
  sim:run(1)
  expect(npc.position, STILL)
  local outcomes = {}
  for position, ended in heard.move_ended do
    outcomes[position] = ended.outcome
  end
  expect(outcomes, { "blocked", "finished", "stopped", "stopped" })
end)

test("a maker's move may set the position, return its state, and only read", function(sim)
  box(3.4, 2, 0, 1, 4, 4)
  local npc = spawn {}
  npc:start_move("hover", 1)
  sim:run(0.5)
  expect({ npc.position, npc["engine_move.hover"] }, { vector(1.5, 0.5, 0), 0.5 }, 0.01)
  sim:run(0.5)
  expect({ npc.position, npc.move }, { vector(2.5, 1, 0) }, 0.01)
  fails("expected a number", npc.start_move, npc, "hover", {})
  npc:start_move("meddle")
  sim:run(1)
  reported_once(sim, "moves.shared.lua:11: a move's step may only read")
  expect(npc.move, nil)
end)

test("a carried thing turns with its carrier, and is drawn with them", function(sim)
  local ana = sim:join("Ana", { latency = 0.2 })
  local flag = model("flag")
  flag:attach(ana.player, { offset = vector(0, 2, -0.5), bone = "chest" })
  ana:input { move = EAST }
  sim:run(1)
  expect(flag.position - ana.player.position, vector(-0.5, 2, 0), 1e-4)
  expect(ana:drawn(flag) - ana:drawn(ana), vector(-0.5, 2, 0), 1e-4)
  flag:detach()
  local dropped = flag.position
  sim:run(1)
  expect(ana:drawn(flag), dropped, 0.01)
end)

test("players start at the spawn point of their team that is farthest from the others", function(sim)
  spawn_point { position = vector(10, 0, 0), facing = 270 }
  spawn_point { position = vector(12, 0, 0) }
  spawn_point { position = vector(-10, 0, 0) }
  spawn_point { position = vector(0, 0, 30), team = 2 }
  local ana, bo = sim:join("Ana").player, sim:join("Bo").player
  expect({ ana.position, ana.facing, bo.position }, { vector(10, 0, 0), 270, vector(-10, 0, 0) })
  bo.team = 2
  bo:hurt(100)
  sim:run(3.1)
  expect(bo.position, vector(0, 0, 30))
end)

test("a position that is not finite is an error at its line", function()
  for _, make in { block, ramp, spawn_point } do
    local problem = fails("not finite", function()
      make { position = vector(0, 1 / 0, 0) }
    end)
    expect_text(problem, "mover.test.lua:")
  end
end)

test("the void kills however a body comes to it, once nothing protects it", function(sim)
  ground(false)
  local put, pulled, ghost = spawn {}, spawn { position = vector(9, -45, 0) }, spawn {}
  local spared, is_spared = spawn {}, true
  function hooks.fell(e)
    return e.player ~= spared or not is_spared
  end
  put:teleport(vector(0, -200, 0))
  pulled:start_move("pull", { to = vector(9, -60, 0) })
  ghost:set_movement { collide = false }
  sim:run(5)
  expect({ put.health, pulled.health, ghost.health, spared.health }, { 0, 0, 0, 100 })
  is_spared = false
  sim:run(TICK)
  expect(spared.health, 0)
end)

test("what a body carries is shown only to those who are shown the body", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  local spy = spawn { owner = ana.player, read_by = team }
  local hat = model("ring")
  ana.player.team, bo.player.team = 1, 2
  sim:run(0.2)
  expect(bo:sees(hat))
  hat:attach(spy)
  sim:run(0.2)
  expect({ ana:sees(hat) ~= nil, bo:sees(hat) ~= nil }, { true, false })
  bo.player.team = 1
  sim:run(0.2)
  expect(bo:sees(hat))
end)
