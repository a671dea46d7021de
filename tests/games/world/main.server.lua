require("checks.server")
require("rope.shared")
require("moves.shared")

EAST, WEST, NORTH, STILL = vector(1, 0, 0), vector(-1, 0, 0), vector(0, 0, 1), vector(0, 0, 0)

function box(x, y, z, width, height, depth, facing)
  return block { position = vector(x, y, z), size = vector(width, height, depth), facing = facing }
end

-- Every payload of these events so far. A test may put a handler in `hooks`.
heard, hooks = {}, {}
for _, name in { "entered", "exited", "fell", "move_ended", "hit" } do
  heard[name] = {}
  on(name, function(e)
    table.insert(heard[name], table.clone(e))
    return not hooks[name] or hooks[name](e)
  end)
end

event("try", t.record {})
on("try", function()
  hooks.try()
end)

entity_kind("door", "solid")
on_request("shoot", t.record { from = t.vector, to = t.vector }, function(e)
  local hit = raycast(e.from, e.to, { shooter = e.player })
  if hit and hit.entity then
    hit.entity:hurt(1, { by = e.player })
  end
end, { rate = 100, burst = 100 })
