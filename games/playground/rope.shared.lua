-- A rope swing. The server runs this step, and so does the swinging player's client, so it answers at once.

local PUSH, REEL_SPEED, LEAP_SPEED = 7, 3, 5

define_move("rope", {
  state = t.record { anchor = t.vector, length = t.number, shortest = t.number, may_leap = t.bool },
  step = function(body, input, rope, dt)
    -- The jump that reached the rope may still be held.
    if input.jump and rope.may_leap then
      body.velocity += vector(0, LEAP_SPEED, 0)
      return false
    end
    rope.may_leap = not input.jump
    rope.length = math.max(rope.length - REEL_SPEED * dt, rope.shortest)

    local velocity = body.velocity + (input.move * PUSH - vector(0, body.gravity, 0)) * dt
    local reach = body.position + velocity * dt - rope.anchor
    if reach:length() > rope.length then
      velocity = (rope.anchor + reach:unit() * rope.length - body.position) / dt
    end
    body.velocity = velocity
  end,
})
