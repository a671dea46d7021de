test("a hazard hits whoever is in it each period, and its hits may be changed or stopped", function(sim)
  local inside, spared, outside = spawn {}, spawn { position = NORTH }, spawn { position = vector(9, 0, 0) }
  function hooks.hit(e)
    e.amount *= 2
    return e.victim ~= spared
  end
  local lava = hazard("lava", { size = 4, damage = 5, period = 0.25, duration = 1, owner = outside })
  sim:run(2)
  expect({ inside.health, spared.health, outside.health, exists(lava) }, { 60, 100, 100, false })
  local first = heard.hit[1]
  expect({ first.source, first.name, first.victim, first.by }, { "hazard", "lava", inside, outside })
end)

test("a sweep strikes each victim once, however slow or fast, and not through a wall", function(sim)
  local victims = {}
  for i, at in { vector(5, 0, 0), vector(50, 0, 0.8), vector(50, 0, 1), vector(70, 0, 0.8) } do
    victims[i] = spawn { position = at }
  end
  box(70, 2, 0.3, 4, 4, 0.1)
  for _, duration in { 0, 3 } do
    local ball =
      sweep { position = vector(0, 1, 0), to = vector(100, 1, 0), radius = 0.5, damage = 10, duration = duration }
    sim:run(duration + TICK)
    expect(not exists(ball))
  end
  expect({ victims[1].health, victims[2].health, victims[3].health, victims[4].health }, { 80, 80, 100, 100 })
end)

test("a blade turns about its owner, and strikes in the order that it comes to them", function(sim)
  local fighter = spawn { facing = 90 }
  local first, second = spawn { position = vector(1, 0, 1.5) }, spawn { position = vector(1, 0, -1.5) }
  spawn { position = vector(-1.5, 0, 0) }
  spawn { position = vector(3.5, 0, 0) }
  local struck = {}
  sweep {
    owner = fighter,
    reach = 2,
    radius = 0.1,
    arc = 150,
    duration = 0.05,
    on_hit = function(hit)
      table.insert(struck, hit.victim)
    end,
  }
  sim:run(1)
  expect(struck, { first, second })
end)

test("a projectile at any speed hits the first thing in its way, and never its owner", function(sim)
  local archer, target = spawn {}, spawn { position = vector(30, 0, 0) }
  local wall, hits = box(0, 1, 40, 4, 2, 0.01), {}
  for _, velocity in { EAST * 20, EAST * 2000, NORTH * 2000 } do
    projectile {
      position = archer:eye() - vector(0, 0.5, 0),
      velocity = velocity,
      owner = archer,
      damage = 7,
      on_hit = function(hit)
        table.insert(hits, { hit.victim or hit.solid, hit.position })
      end,
    }
  end
  sim:run(2)
  expect(
    hits,
    { { target, vector(29.6, 1.1, 0) }, { wall, vector(0, 1.1, 39.995) }, { target, vector(29.6, 1.1, 0) } },
    0.01
  )
  expect({ archer.health, target.health, #heard.hit, #entities("projectile") }, { 100, 86, 2, 0 })
end)

test("a projectile pierces as many as it may, and passes one whose hit is stopped", function(sim)
  local row = {}
  for i = 1, 4 do
    row[i] = spawn { position = vector(i, 0, 0) }
  end
  function hooks.hit(e)
    return e.victim ~= row[1]
  end
  projectile { position = vector(0, 1, 0), velocity = EAST * 500, damage = 1, pierce = 1 }
  sim:run(1)
  expect({ row[1].health, row[2].health, row[3].health, row[4].health }, { 100, 99, 99, 100 })
end)

test("a client draws a projectile's arc from one message", function(sim)
  local ana, landed = sim:join("Ana", { latency = 0.05 }), nil
  local shell = projectile {
    position = vector(5, 0.1, 0),
    velocity = vector(10, 10, 0),
    gravity = 10,
    on_hit = function(hit)
      landed = hit.position
    end,
  }
  sim:run(0.2)
  local bytes = ana.bytes
  sim:run(0.8)
  expect(shell.position, vector(15, 5.1, 0), 1e-3)
  expect(ana:drawn(shell), shell.position, 0.4)
  expect(ana.bytes, bytes)
  sim:run(1.2)
  expect({ landed, ana:sees(shell) }, { vector(25, 0, 0) }, 0.01)
end)

test("a hazard strikes at once, however briefly it lasts or is touched, but once a period at most", function(sim)
  local blasted, runner = spawn {}, spawn { position = vector(20, 0, 0) }
  hazard("blast", { radius = 3, damage = 50, duration = 0 })
  hazard("wire", { position = vector(22, 1, 0), size = vector(0.1, 2, 9), damage = 10, period = 2 })
  for _, direction in { EAST, WEST } do
    runner:start_move("dash", { direction = direction, distance = 6, speed = 60 })
    sim:run(0.4)
  end
  expect({ blasted.health, runner.health }, { 50, 90 })
end)

test("a sweep stops at a wall, and does not follow its owner's teleport", function(sim)
  local fighter, between, behind = spawn {}, spawn { position = EAST * 15 }, spawn { position = NORTH * 23 }
  box(0, 2, 20, 20, 4, 1)
  sweep { position = vector(0, 1, 15), to = vector(0, 1, 25), damage = 20 }
  sweep { owner = fighter, reach = 2, arc = 140, damage = 20, duration = 1 }
  sim:run(0.2)
  fighter:teleport(EAST * 30)
  sim:run(1)
  expect({ between.health, behind.health }, { 100, 100 })
end)

test("a projectile meets a body that dashes across it, and none through a wall that it overlaps", function(sim)
  local runner, sheltered = spawn {}, spawn { position = vector(5, 0, 20.51) }
  for i = 0, 9 do
    runner:teleport(WEST * (3 + i * 0.17))
    sim:run(0.2)
    projectile { position = vector(0, 1, 0), velocity = NORTH * 0.01, lifetime = 0.5, damage = 1 }
    runner:start_move("dash", { direction = EAST, speed = 60 })
    sim:run(0.6)
  end
  box(0, 2, 20, 20, 4, 0.2)
  projectile { position = vector(0, 1.5, 19.49), velocity = EAST * 20, radius = 0.7, damage = 1 }
  sim:run(0.5)
  expect({ runner.health, sheltered.health }, { 90, 100 })
end)
