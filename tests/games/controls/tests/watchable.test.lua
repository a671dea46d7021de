local is_broken = false

watchable_by(function(target, viewer)
  assert(not is_broken, "broken")
  return target.name < viewer.name
end)
show("player", within(10))

local function three(sim)
  local ana, bo, cy = sim:join("Ana"), sim:join("Bo"), sim:join("Cy")
  ana.player.team = 2
  ana.player:teleport(vector(100, 0, 0))
  bo.player:hurt(1000)
  sim:run(0.2)
  return ana, bo, cy
end

test("watchable_by says who may choose a target, and within goes by the target's place", function(sim)
  local ana, bo, cy = three(sim)
  bo:key("left")
  sim:run(0.2)
  expect({ bo.player:spectated(), bo:sees(ana).position, bo:sees(cy).position }, { ana.player, ana.player.position })
end)

test("a watchable_by that fails lets nobody watch", function(sim)
  local ana, bo = three(sim)
  is_broken = true
  bo:request("engine.spectate", { target = ana.player })
  sim:run(0.2)
  expect(bo.player:spectated(), nil)
  reported_once(sim, "broken")
end)
