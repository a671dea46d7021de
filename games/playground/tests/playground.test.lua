local AHEAD = vector(0, 0, -1)

local function run_until(sim, what, is_done)
  for _ = 1, 600 do
    if is_done() then
      return
    end
    sim:run(1 / 30)
  end
  error(`never {what}`, 2)
end

test("the rope carries a player over the lava", function(sim)
  local ana = sim:join("Ana", { latency = 0.1 })
  local body = ana.player
  body:teleport(vector(0, 5, -42))
  sim:run(0.3)
  ana:input { move = AHEAD }
  run_until(sim, "reached the edge", function()
    return ana.me.position.z < -44.6
  end)
  ana:input { move = AHEAD, jump = true }
  run_until(sim, "took the rope", function()
    return ana.me.move == "rope"
  end)
  assert(ana:screen():find("Jump to let go"))
  ana:input { move = AHEAD }
  run_until(sim, "swung across", function()
    return ana.me.position.z < -55
  end)
  ana:input { move = AHEAD, jump = true }
  sim:run(0.1)
  ana:input {}
  sim:run(2)
  expect({ body.position.y, body.health, body.move }, { 4, 100 })
end)

test("a run is timed from the ramp to the flag", function(sim)
  local ana = sim:join("Ana")
  ana.player:teleport(vector(0, 0, 0))
  sim:run(3)
  ana.player:teleport(vector(0, 10, -75))
  sim:run(0.2)
  expect(ana.me.best, 3, 0.05)
  assert(ana:screen():find("3.0  Ana"))
end)

test("a ball knocks a player into the lava, which kills", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  ana.player:teleport(vector(8, 0, -8))
  bo.player:teleport(vector(8, 0, -12))
  ana:press("throw")
  sim:run(3)
  expect(#ana:heard("killed"), 1)
end)
