local function join(sim, name, coins)
  local client = sim:join(name)
  client.player["vault.coins"] = coins
  return client, client.player
end

test("a kit's state and public options reach its client half, and its other options do not", function(sim)
  local ana, bo = sim:join("Ana", { record = true }), sim:join("Bo")
  ana.player["vault.coins"] = 7
  sim:run(0.1)
  expect_text(ana:screen(), "7 of 100")
  expect(bo:sees(ana)["vault.coins"], nil)
  expect(ana.player.coins, -1)
  expect({ ana:received("paying"), ana:received("nested") }, { true, false })
  fails("vault.coins", function()
    ana.player["vault.coins"] = -1
  end)
  expect(kit("vault") == vault)
end)

test("a function that is refused halfway leaves no trace, even of its event", function(sim)
  local ana, giver = join(sim, "Ana", 50)
  local _, taker = join(sim, "Bo", 95)
  hooks.paying = function()
    match.opened += 1
  end
  expect({ vault.transfer(giver, taker, 20) }, { false, "full" })
  expect({ vault.transfer(giver, taker, 51) }, { false, "poor" })
  sim:run(0.1)
  expect({ giver["vault.coins"], taker["vault.coins"], match.opened }, { 50, 95, 0 })
  expect(ana:heard("vault.paying"), {})

  expect(vault.transfer(giver, taker, 5), true)
  sim:run(0.1)
  expect({ giver["vault.coins"], taker["vault.coins"], match.opened }, { 45, 100, 1 })
  expect(ana:heard("vault.paying"), { { player = giver, to = taker, amount = 5 } })
end)

test("handlers in C and in Lua change and veto one event, and one that fails is skipped", function(sim)
  local _, giver = join(sim, "Ana", 100)
  local _, taker = join(sim, "Bo", 0)
  hooks.paying = function(e)
    return e.amount < 18
  end
  expect({ vault.transfer(giver, taker, 20) }, { false, "vetoed" })
  hooks.paying = function(e)
    e.amount = 0
    error("a broken gate")
  end
  expect(vault.transfer(giver, taker, 20), true)
  reported_once(sim, "a broken gate")
  expect({ giver["vault.coins"], taker["vault.coins"] }, { 80, 18 })
end)

test("arguments are checked before the kit sees them", function(sim)
  local _, player = join(sim, "Ana", 0)
  fails("vault.transfer: amount", vault.transfer, player, player, 0.5)
  fails("vault.transfer: to", vault.transfer, player, model("box"), 1)
  fails('there is no chest "plane"', vault.place, "plane")
  fails("colon", vault.place("plain").open)
end)

test("a handle has fields and methods, and a stale one is an error", function(sim)
  local _, player = join(sim, "Ana", 0)
  local chest = vault.place("nested")
  expect(chest.sort, "nested")
  fails("sort", function()
    chest.sort = "plain"
  end)
  local left = chest:open(player)
  expect({ player["vault.coins"], left.sort, exists(chest) }, { 6, "plain", false })
  sim:run(TICK)
  vault.place("plain")
  fails("no longer exists", function()
    chest:open(player)
  end)
  expect(left:open(player), true)
  expect(player["vault.coins"], 11)
end)

test("a kit's timer ends a handle", function(sim)
  local chest = vault.place("plain")
  sim:run(1 - TICK)
  expect(exists(chest))
  sim:run(TICK)
  expect(not exists(chest))
end)

test("a callback may be Lua or C, and its result is checked", function(sim)
  local _, player = join(sim, "Ana", 1)
  hooks.appraise = vault.appraiser()
  vault.place("hooked"):open(player)
  expect({ player["vault.coins"], match.opened }, { 22, 1 })

  hooks.appraise = function()
    return "plenty"
  end
  local chest = vault.place("hooked")
  fails("whole number", chest.open, chest, player)
  expect(player["vault.coins"], 22)
end)

test("a callback that fails or waits fails its caller, which is undone under pcall", function(sim)
  local _, player = join(sim, "Ana", 0)
  local chest = vault.place("hooked")
  hooks.appraise = vault.appraiser()
  hooks.open = function()
    error("jammed")
  end
  expect_text(fails("jammed", chest.open, chest, player), "vault.test.lua:")
  hooks.open = function()
    wait(1)
  end
  fails("wait", chest.open, chest, player)
  expect({ player["vault.coins"], match.opened, exists(chest) }, { 0, 0, true })
end)

test("a kit's request has its check and its refusals", function(sim)
  local ana, giver = join(sim, "Ana", 5)
  local _, taker = join(sim, "Bo", 0)
  sim:run(0.1)
  ana:request("vault.give", { to = giver, amount = 1 })
  ana:request("vault.give", { to = taker, amount = 6 })
  ana:request("vault.give", { to = taker, amount = 2 })
  sim:run(0.2)
  expect(
    ana:heard("refused"),
    { { request = "vault.give", reason = "self" }, { request = "vault.give", reason = "poor" } }
  )
  expect({ giver["vault.coins"], taker["vault.coins"] }, { 3, 2 })
end)

test("stop closes a kit's requests, and silences its handlers, systems and timers", function(sim)
  local ana, giver = join(sim, "Ana", 100)
  local _, taker = join(sim, "Bo", 0)
  kit("tax").stop()
  vault.transfer(giver, taker, 20)
  expect(taker["vault.coins"], 20)

  local chest, ticks = vault.place("plain"), match["vault.ticks"]
  expect(ticks > 0)
  vault.stop()
  ana:request("vault.give", { to = taker, amount = 2 })
  sim:run(2)
  expect({ taker["vault.coins"], match["vault.ticks"], exists(chest), #ana:heard("refused") }, { 20, ticks, true, 1 })
end)
