-- This game ticks ten times a second, and rewinds at most 250 ms.

local function runner(sim)
  local npc = spawn { position = vector(0, 0, 20) }
  npc:start_move("dash", { direction = vector(1, 0, 0), distance = 180, speed = 20 })
  sim:run(1)
  return npc
end

local function struck(x, seconds_ago)
  local hit = raycast(vector(x, 1, 0), vector(x, 1, 40), { at = now() - seconds_ago })
  return hit and hit.entity
end

test("a fast target is hit where it was, between ticks too", function(sim)
  local npc = runner(sim)
  local x = npc.position.x
  expect({ struck(x - 4, 0.2), struck(x - 3, 0.15), struck(x - 1, 0.05) }, { npc, npc, npc })
  expect({ struck(x, 0.2), struck(x - 4, 0.15), struck(x - 4, 0) }, {})
end)

test("a claim past the cap is held to it, and so is one from the future", function(sim)
  local npc = runner(sim)
  local x = npc.position.x
  expect(struck(x - 8.5, 0.45), nil)
  expect({ struck(x - 5, 0.45), struck(x, -3) }, { npc, npc })
  server.rewind_ms = 500
  expect(struck(x - 9, 0.45), npc)
end)

test("a target that teleported was never midway", function(sim)
  local npc = spawn { position = vector(0, 0, 20) }
  sim:run(1)
  npc:teleport(vector(2, 0, 20))
  sim:run(0.2)
  for hundredths = 0, 25 do
    expect(struck(1, hundredths / 100), nil)
  end
  expect({ struck(0, 0.2), struck(2, 0.05) }, { npc, npc })
end)

test("a shot is judged against what its shooter was drawing", function(sim)
  server.rewind_ms = 600
  local ana = sim:join("Ana", { latency = 0.2, jitter = 0.05 })
  local npc = runner(sim)
  for _ = 1, 20 do
    local seen = ana:drawn(npc)
    expect(npc.position.x - seen.x > 2)
    ana:request("shoot", { to = seen + vector(0, 1, 0) })
    sim:run(0.1)
  end
  sim:run(1)
  expect(npc.health, 80)
end)

test("a wall still stops a rewound shot", function(sim)
  local npc = runner(sim)
  block { position = vector(npc.position.x - 4, 1, 10), size = 2 }
  expect(struck(npc.position.x - 4, 0.2), nil)
end)

test("a jump is as high, and a dash as long, at this tick rate", function(sim)
  local ana, highest = sim:join("Ana"), 0
  ana:input { jump = true }
  for _ = 1, 7 do
    sim:run(0.1)
    highest = math.max(highest, ana.player.position.y)
  end
  expect(highest, 1.25, 0.03)
  local npc = spawn {}
  npc:start_move("dash", { distance = 7, duration = 0.25 })
  sim:run(1)
  expect(npc.position, vector(0, 0, 7), 1e-4)
end)
