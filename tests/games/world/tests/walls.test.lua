-- Bodies are thrown about a sealed room at every speed. The checks use their own geometry, not the engine's.
-- The C tests also run this file at the lowest and the highest tick rate.

local ROOM, HEIGHT, RADIUS, SLACK = 12, 7, 0.4, 0.01

local function between(least, most)
  return least + math.random() * (most - least)
end

local function any_way()
  return vector(between(-1, 1), between(-1, 1), between(-1, 1)):unit()
end

local function turned(point, degrees)
  local sine, cosine = math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
  return vector(point.x * cosine + point.z * sine, point.y, point.z * cosine - point.x * sine)
end

-- How far the capsule's spine is from a box, or at least from the ramp that is half of it.
local function gap(solid, feet)
  local at, half = turned(feet - solid.position, -solid.facing), solid.size / 2
  local x, z = math.max(math.abs(at.x) - half.x, 0), math.max(math.abs(at.z) - half.z, 0)
  local y = math.max(at.y + RADIUS - half.y, -half.y - (at.y + 1.8 - RADIUS), 0)
  local to_box = math.sqrt(x * x + y * y + z * z)
  if solid.is_ramp and to_box < RADIUS then
    local up = vector(0, half.z, -half.y):unit()
    local lowest = at + vector(0, RADIUS, 0)
    local along = math.clamp(lowest:dot(vector(0, half.y, half.z):unit()) / vector(0, half.y, half.z):length(), -1, 1)
    local off = lowest - vector(math.clamp(at.x, -half.x, half.x), half.y * along, half.z * along)
    return if lowest:dot(up) > 0 then math.max(to_box, math.min(off:length(), RADIUS)) else to_box
  end
  return to_box
end

local function build_room(twist)
  local solids = {}
  local function add(position, size, facing, is_ramp)
    local make = if is_ramp then ramp else block
    make { position = position, size = size, facing = facing }
    table.insert(solids, { position = position, size = size, facing = facing, is_ramp = is_ramp })
  end
  for side = 0, 3 do
    add(turned(vector(0, HEIGHT / 2, ROOM), twist + side * 90), vector(ROOM * 2, HEIGHT, 0.001), twist + side * 90)
  end
  add(vector(0, HEIGHT, 0), vector(ROOM * 2, 0.001, ROOM * 2), twist)
  while #solids < 30 do
    local position = vector(between(-ROOM, ROOM), between(0, 3) ^ 2 / 2, between(-ROOM, ROOM))
    if position:length() > 6 then
      add(
        position,
        vector(between(0.1, 2.4) ^ 2, between(0.1, 2) ^ 2, between(0.1, 2.4) ^ 2),
        math.random(0, 359),
        math.random(3) == 1
      )
    end
  end
  return solids
end

local throws = {
  function(body)
    body.velocity = any_way() * 1900 ^ math.random()
  end,
  function(body)
    body:start_move(({ "dash", "leap", "pull", "knockback" })[math.random(4)], {
      direction = any_way(),
      distance = between(0, 60),
      duration = between(0, 0.7) ^ 2,
    })
  end,
  function(body)
    body:set_movement { mode = if math.random(4) == 1 then "fly" else "walk", walk_speed = 300 ^ math.random() }
  end,
}

for round = 1, 3 do
  test(`no body is ever inside or beyond a wall, room {round}`, function(sim)
    for _ = 1, round * 100 do
      math.random()
    end
    function hooks.fell()
      return false
    end
    local twist = math.random(0, 89)
    local solids, clients, contacts = build_room(twist), {}, 0
    for i = 1, 6 do
      clients[i] = sim:join(`Player {i}`)
    end
    for _ = 1, 400 do
      for _, client in clients do
        if math.random(8) == 1 then
          client:input { move = any_way(), jump = math.random(4) == 1 }
        elseif math.random(8) == 1 then
          throws[math.random(#throws)](client.player)
        end
      end
      sim:run(1 / server.tick_rate)
      for _, body in players do
        local feet = body.position
        local at = turned(feet, -twist)
        assert(math.max(math.abs(at.x), math.abs(at.z)) < ROOM and at.y >= 0 and at.y < HEIGHT, `beyond a wall: {feet}`)
        for _, solid in solids do
          local apart = gap(solid, feet)
          if apart < RADIUS - SLACK then
            error(`{feet} is {apart} from the solid at {solid.position}`)
          end
        end
        contacts += body.on_wall and 1 or 0
      end
    end
    expect(contacts > 200)
  end)
end
