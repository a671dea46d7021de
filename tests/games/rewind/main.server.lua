require("checks.server")

on_request("shoot", t.record { to = t.vector }, function(e)
  local hit = raycast(e.player:eye(), e.to, { shooter = e.player })
  if hit and hit.entity then
    hit.entity:hurt(1, { by = e.player })
  end
end, { rate = 100, burst = 100 })
