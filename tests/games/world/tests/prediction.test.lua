local function build_yard()
  for side = 0, 3 do
    local out = vector(math.sin(side * math.pi / 2), 0, math.cos(side * math.pi / 2)) * 9
    box(out.x, 3, out.z, 19, 6, 0.5, side * 90)
  end
  box(3, 0.15, 3, 3, 0.3, 3, 20)
  box(-4, 1, 2, 1, 2, 5, 33)
  ramp { position = vector(2, 1, -5), size = vector(3, 2, 5), facing = 75 }
  model("sphere", { solid = true, position = vector(-5, 0.5, -5), size = 3 })
end

local function wander(sim, client, seconds, each_tick)
  for tick = 1, seconds * 30 do
    if tick % 9 == 1 then
      local angle = math.random() * 2 * math.pi
      client:input(math.random(5) == 1 and {} or {
        move = vector(math.sin(angle), 0, math.cos(angle)),
        jump = math.random(3) == 1,
        sprint = math.random(2) == 1,
      })
    end
    sim:run(TICK)
    if each_tick then
      each_tick()
    end
  end
  client:input {}
  sim:run(2)
end

test("a minute of running, jumping and brushing walls at 150 ms with jitter is never corrected", function(sim)
  build_yard()
  local ana, brushes, jumps = sim:join("Ana", { latency = 0.15, jitter = 0.06 }), 0, 0
  wander(sim, ana, 60, function()
    brushes += ana.player.on_wall and 1 or 0
    jumps += ana.player.on_ground and 0 or 1
  end)
  expect(brushes > 100 and jumps > 100)
  expect({ ana.corrections, ana.me.position }, { 0, ana.player.position })
end)

test("the body is drawn moving in the frame after a key goes down, long before the server knows", function(sim)
  local ana = sim:join("Ana", { latency = 0.3 })
  sim:run(1)
  ana:key("w", true)
  sim:run(TICK)
  expect(ana:drawn(ana):length() > 0.1)
  expect(ana.me.position:length() > 0.1)
  expect(ana.player.position, STILL)
end)

test("a player at rest is sent nothing", function(sim)
  build_yard()
  local ana = sim:join("Ana", { latency = 0.1, jitter = 0.05 })
  wander(sim, ana, 3)
  local before = ana.bytes
  sim:run(2)
  expect(ana.bytes, before)
end)

test("riding, leaving and being pushed by platforms is predicted, and they cost no bytes", function(sim)
  local ana, far = sim:join("Ana", { latency = 0.15, jitter = 0.04 }), sim:join("Bo")
  far.player:teleport(vector(900, 0, 0))
  build_yard()
  local ferry = platform {
    size = vector(5, 0.3, 5),
    path = { vector(-4, 0.15, 0), vector(4, 0.15, 0), vector(0, 1, 4) },
    loop = true,
  }
  platform { size = vector(1, 3, 3), path = { vector(-7, 1.5, -2), vector(7, 1.5, -2) }, speed = 3, pause = 0.5 }
  sim:run(2)
  local corrections, bytes, rides = ana.corrections, far.bytes, 0
  wander(sim, ana, 30, function()
    rides += ana.player.riding and 1 or 0
  end)
  expect(rides > 30)
  expect({ ana.corrections, far.bytes }, { corrections, bytes })
  expect(far:sees(ferry).position, ferry.position, 0.1)
end)

test("a rider is drawn on their platform, by themselves and by others", function(sim)
  local lift =
    platform { size = vector(4, 0.4, 4), path = { vector(0, -0.2, 0), vector(0, 60, 0) }, speed = 4, pause = 2 }
  local ana, bo = sim:join("Ana", { latency = 0.2 }), sim:join("Bo", { latency = 0.1 })
  sim:run(4)
  for _, viewer in { ana, bo } do
    expect(viewer:drawn(ana).y - viewer:drawn(lift).y, 0.2, 0.05)
  end
end)

test("a rope swing is predicted, though no client script requires its file", function(sim)
  box(7, 5, 0, 1, 10, 20)
  local ana, anchor = sim:join("Ana", { latency = 0.15, jitter = 0.05 }), vector(0, 14, 0)
  ana.player:teleport(vector(-8, 8, 0))
  ana.player:start_move("rope", { anchor = anchor, length = 10, shortest = 9, may_leap = false })
  sim:run(0.6)
  local corrections, lowest, farthest = ana.corrections, 99, -99
  for tick = 1, 300 do
    ana:input { move = if tick % 70 < 35 then NORTH else EAST }
    sim:run(TICK)
    local position = ana.player.position
    expect((position - anchor):length() < 9.05)
    lowest, farthest = math.min(lowest, position.y), math.max(farthest, position.x)
  end
  expect({ lowest, farthest }, { 5, 6.1 }, 0.1)
  ana:input { jump = true }
  sim:run(TICK)
  expect({ ana.me.move, ana.player.move }, { nil, "rope" })
  ana:input {}
  sim:run(3)
  expect({ ana.corrections, ana.player.position.y }, { corrections, 0 })
end)

test("a correction is drawn away smoothly, and a teleport is not drawn on its way", function(sim)
  local ana, bo = sim:join("Ana", { latency = 0.1 }), sim:join("Bo", { latency = 0.11, jitter = 0.03 })
  sim:run(1)
  local function positions_drawn(viewer)
    local seen = {}
    for _ = 1, 40 do
      sim:run(TICK)
      seen[math.round(viewer:drawn(ana).x * 100)] = true
    end
    local count = 0
    for _ in seen do
      count += 1
    end
    return count
  end
  ana.player.position += EAST
  expect(positions_drawn(ana) > 5)
  expect({ ana.corrections, ana:drawn(ana) }, { 1, EAST })
  for _, viewer in { ana, bo } do
    ana.player:teleport(ana.player.position + EAST)
    expect(positions_drawn(viewer), 2)
  end
  expect(ana.corrections, 1)
end)

test("others are drawn at an even pace when both links jitter", function(sim)
  local ana = sim:join("Ana", { latency = 0.1, jitter = 0.15 })
  local bo = sim:join("Bo", { latency = 0.1, jitter = 0.15 })
  ana:input { move = EAST }
  sim:run(4)
  local last, uneven = bo:drawn(ana).x, 0
  for _ = 1, 600 do
    sim:run(TICK)
    local x = bo:drawn(ana).x
    uneven += if math.abs(x - last - 5 * TICK) > 0.04 then 1 else 0
    last = x
  end
  expect(uneven < 15)
end)

test("a player who aims faces that way, and only they and their spectators know how high", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  ana:input { move = NORTH, look = vector(1, 1, 0) }
  sim:run(0.2)
  expect({ ana.player.facing, ana.player:gaze() }, { 90, vector(1, 1, 0):unit() }, 0.002)
  expect(bo:sees(ana).facing, 90)
  expect(bo:sees(ana).velocity, nil)
end)
