-- Training dummies.

entity_kind("dummy", "body")

local HALF_SECOND = 0.5

-- reset_after: seconds after the last blow at which it is whole again.
-- chase: it walks after whoever taunts it, at `speed`, up to `leash` metres from home.
-- drain: the health that it loses each second, down to a fifth.
return function(options)
  local home = options.position
  local dummy = spawn {
    kind = "dummy",
    name = options.name,
    team = options.team or 2,
    position = home,
    facing = 180,
    max_health = options.health or 200,
  }
  dummy:set_look { colour = options.colour or "#e05a5a" }
  dummy:set_stat("move_speed", options.speed or 3)
  local health, hurt_at = dummy.health, 0

  every(HALF_SECOND, function()
    hurt_at = if dummy.health < health then now() else hurt_at
    if dummy.health == 0 and now() - hurt_at > 2 then
      dummy:respawn(home)
    elseif options.reset_after and now() - hurt_at > options.reset_after then
      dummy:heal(dummy.max_health)
    elseif options.drain and dummy.health > dummy.max_health / 5 then
      dummy:hurt(options.drain * HALF_SECOND)
    end
    health = dummy.health

    local goal = home
    for _, effect in dummy:effects() do
      if options.chase and effect.name == "taunted" and effect.by then
        goal = if (effect.by.position - home):length() <= (options.leash or 10) then effect.by.position else home
      end
    end
    if (goal - dummy.position):length() > 1.5 then
      dummy:move_to(goal, { within = if goal == home then 0 else 1.4 })
    end
  end)
  return dummy
end
