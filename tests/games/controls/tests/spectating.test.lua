local forbidden

on("spectating", function(e)
  return e.target ~= forbidden
end)

-- Ana is dead. Cy is her enemy.
local function four(sim)
  local all = {}
  for place, name in { "Ana", "Bo", "Cy", "Di" } do
    all[place] = sim:join(name, { record = true })
    all[place].player.secret = `secret of {name}`
    all[place].player:teleport(vector(place * 1000, 0, 0))
  end
  all[3].player.team = 2
  all[1].player:hurt(1000)
  sim:run(0.3)
  return table.unpack(all)
end

local function refusal(sim, client, wish)
  client:request("engine.spectate", wish)
  sim:run(0.2)
  local refusals = client:heard("refused")
  return refusals[#refusals].reason
end

test("the dead cycle through their living team, and never an enemy", function(sim)
  local ana, bo, cy, di = four(sim)
  expect(bo:screen():find("Spectate"), nil)
  ana:click("Spectate")
  for _, watched in { bo, di, bo } do
    sim:run(0.2)
    expect({ ana.player:spectated(), ana:sees(watched).secret }, { watched.player, watched.player.secret })
    expect_text(ana:screen(), `Watching {watched.player.name}`)
    ana:key("right")
  end
  ana:key("pad_left")
  sim:run(0.2)
  expect({ ana.player:spectated(), ana:sees(di).secret }, { bo.player })
  expect(refusal(sim, ana, { target = cy.player }), "not_allowed")
  expect({ ana:received("secret of Cy"), ana:sees(cy).position }, { false })
  ana:key("down")
  sim:run(0.2)
  expect(ana.player:spectated(), nil)
end)

test("the living, and those with no team, may watch nobody", function(sim)
  local ana, bo, cy, di = four(sim)
  expect(refusal(sim, bo, { target = di.player }), "alive")
  for _, each in { ana, bo, cy, di } do
    each.player.team = nil
  end
  expect(refusal(sim, ana, { step = 1 }), "nobody")
  expect({ ana.me.can_spectate, ana:screen():find("Spectate") }, { false })
end)

test("a game's handler can stop a choice, which cycling then passes over", function(sim)
  local ana, bo, _, di = four(sim)
  forbidden = bo.player
  expect(refusal(sim, ana, { target = bo.player }), "not_allowed")
  ana:press("watch_next")
  sim:run(0.2)
  expect(ana.player:spectated(), di.player)
end)

test("a watcher is shown what is near their target, through its eyes", function(sim)
  local ana, bo = four(sim)
  local home, away = model("flag", { position = vector(1000, 1, 5) }), model("flag", { position = vector(2300, 1, 0) })
  bo:input { look = vector(0, 1, 1) }
  ana:press("watch_next")
  sim:run(1)
  expect({ ana:sees(home), ana:sees(away) }, {})
  expect(ana.client.centre, { from = bo.player:eye(), direction = vector(0, 1, 1):unit() }, 0.02)
  bo.player:teleport(vector(2290, 0, 0))
  ana.player:teleport(vector(1000, 0, 10))
  sim:run(TICK)
  expect({ ana:sees(home), ana:sees(away) }, { nil, away })
  ana.player:respawn(ana.player.position)
  sim:run(TICK)
  expect({ ana:sees(home), ana:sees(away), ana:sees(bo).position }, { home })
end)

local endings = {
  ["the target dies"] = function(_, bo)
    bo.player:hurt(1000)
  end,
  ["the target changes sides"] = function(_, bo)
    bo.player.team = 2
  end,
  ["the watcher respawns"] = function(ana)
    ana.player:respawn()
  end,
}
for cause, bring_about in endings do
  test(`watching ends in the very tick that {cause}`, function(sim)
    local ana, bo = four(sim)
    ana:press("watch_next")
    sim:run(0.2)
    expect(ana:sees(bo).secret, "secret of Bo")
    bring_about(ana, bo)
    bo.player.secret = "a later secret"
    sim:run(TICK)
    expect(
      { ana:received("a later secret"), ana.player:spectated(), ana:sees(bo).secret, ana:sees(bo).position },
      { false }
    )
  end)
end

test("watching ends when the target leaves, and a seat is not inherited with its eye", function(sim)
  local ana, bo, _, di = four(sim)
  ana:press("watch_next")
  sim:run(0.2)
  bo:leave()
  sim:run(0.2)
  expect(ana.player:spectated(), nil)
  ana:press("watch_next")
  sim:run(0.2)
  expect(ana:sees(di).position, di.player.position)
  ana:leave()
  sim:run(TICK)
  local ed = sim:join("Ed")
  sim:run(0.2)
  expect(ed:sees(di).position, nil)
end)

test("the server may have the dead watch anyone who lives", function(sim)
  local ana, bo, cy = four(sim)
  bo.player:hurt(1000)
  expect({ ana.player:spectate(bo.player) }, { false, "dead" })
  assert(ana.player:spectate(cy.player))
  sim:run(0.2)
  expect(ana:sees(cy).secret, "secret of Cy")
  expect(refusal(sim, ana, {}), "not_allowed")
end)
