test("a ray meets the ground, solids and living players, nearest first", function()
  local wall, door = box(10, 1, 0, 2, 2, 2), block { kind = "door", position = vector(0, 1, 10), size = 2, facing = 45 }
  local near, far = spawn { position = vector(3, 0, 0) }, spawn { position = vector(5, 0, 0) }
  local from, to = vector(0, 1, 0), vector(500, 1, 0)
  expect(raycast(from, to), { position = vector(2.6, 1, 0), normal = WEST, distance = 2.6, entity = near }, 1e-3)
  expect(raycast(near:eye(), to).entity, far)
  expect(raycast(from, to, { ignore = near }).entity, far)
  near:hurt(100)
  expect(
    raycast(from, to, { ignore = { far } }),
    { position = vector(9, 1, 0), normal = WEST, distance = 9, solid = wall },
    1e-3
  )
  expect(raycast(from, to, { bodies = false, radius = 0.5 }).distance, 8.5, 1e-3)
  expect(raycast(from, vector(0, 1, 99)).entity, door)
  expect(raycast(from, vector(-2, -1, 0)).position, WEST, 1e-5)
  expect(raycast(from, vector(0, 99, 0)), nil)
  expect(raycast(vector(10, 2, 0), vector(10, 9, 0)), nil)
end)

test("a ray finds what a search of every block finds", function()
  local blocks = {}
  local function somewhere(reach)
    return vector(math.random() * 2 - 1, math.random() / 20, math.random() * 2 - 1) * reach
  end
  for i = 1, 300 do
    blocks[i] = { centre = somewhere(400), size = vector(math.random(i % 30 == 0 and 200 or 20), 30, math.random(20)) }
    block { position = blocks[i].centre, size = blocks[i].size }
  end
  local met = 0
  for _ = 1, 200 do
    local from, to, nearest = somewhere(600), somewhere(600), math.huge
    for _, each in blocks do
      local enter, leave = -math.huge, math.huge
      for _, axis in { "x", "y", "z" } do
        local way, offset, half = to[axis] - from[axis], each.centre[axis] - from[axis], each.size[axis] / 2
        local first, second = (offset - half) / way, (offset + half) / way
        enter, leave = math.max(enter, math.min(first, second)), math.min(leave, math.max(first, second))
      end
      if enter <= leave and leave >= 0 then
        nearest = math.min(nearest, if enter >= 0 then enter else leave)
      end
    end
    local hit = raycast(from, to)
    expect(hit and hit.distance, if nearest <= 1 then nearest * (to - from):length() else nil, 0.05)
    met += hit and 1 or 0
  end
  expect(met > 50)
end)

test("radius, box and cone, with their filters", function()
  local ahead, aside = spawn { position = vector(4, 0, 0) }, spawn { position = vector(4, 0, 3) }
  local behind, coin = spawn { position = vector(-2, 0, 0) }, model("coin", { position = vector(5, 1, 0) })
  box(2, 1, 2, 1, 4, 2)
  zone("any", { size = 20 })
  local eye = vector(0, 1, 0)
  expect(nearby(STILL, 5), { behind, ahead, aside })
  expect(nearby(eye, 9, { kind = "body", ignore = behind, line_of_sight = true }), { ahead })
  expect(in_box(vector(4, 1.5, 0), vector(3, 1.2, 5.3)), { coin, ahead, aside })
  expect(in_box(vector(4, 1.5, 0), vector(3, 0.5, 5.3), { facing = 90 }), { ahead })
  expect(in_cone(eye, EAST, 10, 20), { ahead, coin })
  expect(in_cone(eye, EAST, 4.8, 70), { ahead, aside })
  expect(in_cone(eye, EAST, 3, 300), {})
  expect(in_cone(eye, EAST, 3, 360), { behind })
  expect(
    { line_of_sight(behind, ahead), line_of_sight(behind, aside), line_of_sight(eye, vector(3, 0, 0)) },
    { true, false, true }
  )
end)

test("within may need a line of sight, to the tick", function(sim)
  local ana = sim:join("Ana")
  local gem = model("box", { position = vector(6, 1, 0), read_by = within(10, { line_of_sight = true }) })
  local wall = box(3, 2, 0, 1, 4, 4)
  sim:run(0.1)
  expect(ana:sees(gem), nil)
  wall:remove()
  sim:run(TICK)
  expect(ana:sees(gem))
end)

local function crossings()
  local names = {}
  for _, name in { "entered", "exited" } do
    for _, e in heard[name] do
      table.insert(names, name .. " " .. e.zone)
    end
    heard[name] = {}
  end
  return names
end

test("a zone tells of coming and going once, and its own player's client hears", function(sim)
  local pond = zone("pond", { position = vector(5, 1, 0), size = vector(2, 2, 2) })
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  ana:input { move = EAST }
  sim:run(1)
  expect(heard.entered, { { zone = "pond", entity = ana.player, area = pond } })
  expect({ pond:occupants(), ana.player:in_zone("pond"), bo.player:in_zone("pond") }, { { ana.player }, true, false })
  sim:run(1)
  expect(crossings(), { "entered pond", "exited pond" })
  expect({ ana.client.zones, bo.client.zones, ana:sees(pond) }, { "+pond-pond", "" })
end)

test("a fast body misses no zone, and a teleport passes through none", function(sim)
  zone("far", { position = vector(60, 1, 0), radius = 0.1 })
  zone("near", { position = vector(30, 1, 0), size = vector(0.01, 2, 2), facing = 30 })
  zone("aside", { position = vector(40, 1, 2), radius = 1 })
  local ana = sim:join("Ana")
  ana.player:start_move("dash", { direction = EAST, distance = 100, duration = 0 })
  sim:run(0.2)
  expect(ana.client.zones, "+near-near+far-far")
  crossings()
  ana.player:teleport(STILL)
  sim:run(0.2)
  expect(crossings(), {})
  -- A handler that sends the body back has kept it from the rest.
  function hooks.entered(e)
    e.entity:teleport(STILL)
  end
  ana.player:start_move("dash", { direction = EAST, distance = 100, duration = 0 })
  sim:run(0.2)
  expect(crossings(), { "entered near", "exited near" })
end)

test("a zone that comes, moves or goes counts too", function(sim)
  local npc = spawn {}
  local aura = zone("aura", { radius = 2 })
  sim:run(0.1)
  aura.position = vector(9, 0, 0)
  sim:run(0.1)
  expect(crossings(), { "entered aura", "exited aura" })
  aura:attach(npc)
  sim:run(0.1)
  aura:remove()
  sim:run(0.1)
  expect(crossings(), { "entered aura", "exited aura" })
  fails("either a size", zone, "none", {})
end)

test("a teleport at the end of a move crosses no zone", function(sim)
  zone("between", { position = vector(0, 1, 20), size = vector(9, 2, 1) })
  function hooks.move_ended(e)
    e.player:teleport(NORTH * 40)
  end
  spawn():start_move("dash", { direction = EAST, distance = 2 })
  sim:run(1)
  expect({ #heard.move_ended, #heard.entered }, { 1, 0 })
end)

test("a zone's name is kept from a player whom its read_by leaves out", function(sim)
  local ana = sim:join("Ana", { record = true })
  local trap = zone("secret_trap", { radius = 3, read_by = admins })
  zone("plain_zone", { radius = 3 })
  sim:run(0.2)
  trap:remove()
  sim:run(0.2)
  expect({ #heard.entered, ana:received("secret_trap"), ana:received("plain_zone") }, { 2, false, true })
end)

test("a rewound ray meets nobody who was then dead or not yet made", function(sim)
  local revived = spawn { position = NORTH * 10 }
  sim:run(1)
  revived:hurt(999)
  sim:run(1)
  revived:respawn(EAST * 50)
  local late = spawn { position = NORTH * 15 }
  sim:run(0.1)
  expect(raycast(vector(0, 1, 5), vector(0, 1, 20), { at = now() - 0.35 }), nil)
  expect(raycast(vector(0, 1, 5), vector(0, 1, 20), { at = now() }).entity, late)
end)
