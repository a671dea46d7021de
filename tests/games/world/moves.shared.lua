define_move("hover", {
  state = t.number,
  step = function(body, _, left, dt)
    body.position += vector(3, 1, 0) * dt
    return left > dt * 1.5 and left - dt
  end,
})

define_move("meddle", {
  step = function()
    match.number = 2
  end,
})
