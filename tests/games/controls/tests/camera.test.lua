local EAST, NORTH = vector(1, 0, 0), vector(0, 0, 1)

local function joined(sim, options)
  local ana = sim:join("Ana", options)
  sim:run(0.5)
  return ana
end

local function heading(client)
  local direction = client.client.centre.direction
  return vector(direction.x, 0, direction.z):unit()
end

local function reach(client)
  return (client.client.centre.from - client.player.position - vector(0, 1.5, 0)):length()
end

test("the camera starts behind the body, and keys walk as the player sees it", function(sim)
  local ana = joined(sim)
  expect({ heading(ana), reach(ana) }, { EAST, 9 }, 0.01)
  ana:key("d", true)
  sim:run(1)
  expect(ana.player.position:unit(), NORTH, 0.02)
  expect(heading(ana), EAST, 0.01)
end)

for _, mode in { "face_south", "first" } do
  test(`a teleport that turns the body turns the camera, and no other does ({mode})`, function(sim)
    local ana = joined(sim, { latency = 0.15 })
    attempt(sim, mode)
    sim:run(0.2)
    local before = heading(ana)
    for _, key in { "a", "s", "d", "w" } do
      ana:key(key, true)
      for _ = 1, 8 do
        ana.player:teleport(vector(-50, 0, -50))
        sim:run(TICK)
      end
      ana:key(key, false)
    end
    sim:run(1.5)
    expect(heading(ana), before, 0.01)
    ana:key("w", true)
    sim:run(0.5)
    -- The step that she has already sent faces her the old way again before the tick ends.
    ana.player:teleport(vector(-80, 0, -80))
    ana.player:set_look { facing = 45 }
    sim:run(0.5)
    expect(heading(ana), vector(1, 0, 1):unit(), 0.01)
  end)
end

test("a respawn puts the camera behind the body again", function(sim)
  local ana = joined(sim)
  ana.player:hurt(1000)
  attempt(sim, "face_south")
  ana.player:respawn()
  sim:run(0.2)
  expect(heading(ana), EAST, 0.01)
end)

test("the camera comes in front of a wall at once, and eases back out", function(sim)
  local ana = joined(sim)
  attempt(sim, "face_south")
  ana:input { move = NORTH, sprint = true }
  for _ = 1, 100 do
    sim:run(TICK)
    assert(ana.client.centre.from.z < 19.9 - 0.2, ana.client.centre.from.z)
  end
  assert(reach(ana) < 0.5)
  ana:input {}
  attempt(sim, "turn_east")
  assert(reach(ana) < 4, reach(ana))
  local last = reach(ana)
  for _ = 1, 60 do
    sim:run(TICK)
    assert(reach(ana) >= last and reach(ana) < last + 1)
    last = reach(ana)
  end
  expect(last, 9, 0.05)
end)

-- Over the shoulder it may see round a corner, so it is tried only along the middle of a wall.
local corners = { vector(0, 0, 19.49), vector(9.9, 0, 20.51), vector(48, 0, -17.59), vector(43, 0.9, -20) }
for mode, places in { face_south = corners, shoulder = { corners[1], vector(0, 0, 20.51) } } do
  test(`from any angle, the camera is clear of the level and on the body's side of it ({mode})`, function(sim)
    local ana = joined(sim)
    attempt(sim, mode)
    attempt(sim, "tumble")
    for _, place in places do
      ana.player:teleport(place)
      sim:run(0.3)
      for _ = 1, 100 do
        sim:run(TICK)
        local eye = ana.client.centre.from
        expect(raycast(ana.player.position + vector(0, 1.4, 0), eye, { bodies = false }), nil)
        for _, axis in { EAST, NORTH, vector(0, 1, 0) } do
          expect(raycast(eye - axis * 0.25, eye + axis * 0.25, { bodies = false }), nil)
        end
      end
    end
  end)
end

test("looking up brings the camera along the ground, not under it", function(sim)
  local ana = joined(sim)
  attempt(sim, "look_up")
  expect(ana.client.centre.from.y, 0.26, 0.01)
end)

test("the camera rises more evenly than a body that climbs steps", function(sim)
  local ana = joined(sim)
  ana.player:teleport(vector(38, 0, -20))
  sim:run(0.5)
  ana:input { move = EAST * 0.5 }
  local body, eye, most_body, most_eye = 0, ana.client.centre.from.y, 0, 0
  for _ = 1, 110 do
    sim:run(TICK)
    local new_body, new_eye = ana:drawn(ana).y, ana.client.centre.from.y
    most_body, most_eye = math.max(most_body, new_body - body), math.max(most_eye, new_eye - eye)
    body, eye = new_body, new_eye
  end
  assert(body > 1.5 and most_eye < most_body * 0.6, `{body} {most_body} {most_eye}`)
end)

test("the aiming cameras turn the body, and the others send nothing for a look", function(sim)
  local ana = joined(sim)
  attempt(sim, "face_south")
  sim:run(0.2)
  expect(ana.player:gaze(), EAST, 0.01)
  for _, mode in { "shoulder", "first" } do
    attempt(sim, mode)
    attempt(sim, "look_up")
    sim:run(0.2)
    expect(ana.player:gaze(), vector(0, 0.643, -0.766), 0.01)
    expect(ana.client.centre.direction, ana.player:gaze(), 0.01)
  end
  expect(ana.client.centre.from, ana.player:eye(), 0.01)
end)

test("a top-down camera looks past walls, with -z up the screen", function(sim)
  local ana = joined(sim)
  attempt(sim, "top")
  ana.player:teleport(vector(0, 0, 19))
  ana.player:set_look { facing = 45 }
  sim:run(0.2)
  expect(ana.client.centre.from, vector(0, 1 + 30 * math.sin(math.rad(60)), 34), 0.01)
  ana:key("w", true)
  sim:run(1)
  expect(ana.player.position, vector(0, 0, 14), 0.4)
end)
