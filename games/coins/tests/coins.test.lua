local function fetch_coin(sim, who)
  local coin = entities("coin")[1]
  local worth = coin.worth
  who.player:teleport(coin.position - vector(0, 0.8, 0))
  sim:run(0.2)
  return worth
end

test("walking into a coin scores it, and only its finder can count their purse", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  local coin = entities("coin")[1]
  for _, other in entities("coin") do
    if other ~= coin then
      other:remove()
    end
  end
  local worth = coin.worth
  ana:input { move = (coin.position - ana.player.position):unit() }
  for _ = 1, 100 do
    sim:run(if exists(coin) then 0.1 else 0)
  end
  expect(ana.me.coins, worth)
  expect(bo:sees(ana.player).score, 1)
  expect(bo:sees(ana.player).coins, nil)
  expect(#ana:heard("collected"), 1)
  expect(bo:heard("collected"), {})
end)

test("armor costs 100 coins, at a click", function(sim)
  local ana = sim:join("Ana", { latency = 0.05 })
  ana.player.coins = 150
  sim:run(0.2)
  ana:click("Buy armor")
  sim:run(0.5)
  expect(ana.me.coins, 50)
  expect(ana.me.max_health, 150)
  assert(ana:screen():find("Armor on"))
end)

test("the poor are told the price", function(sim)
  local ana = sim:join("Ana")
  ana:press("buy_armor")
  sim:run(0.2)
  expect(ana.me.max_health, 100)
  assert(ana:screen():find("Armor costs 100 coins"))
end)

test("the best score wins the round, and the next starts level", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  fetch_coin(sim, bo)
  local purse = bo.me.coins
  sim:run(server.round_seconds)
  assert(ana:screen():find("Bo won round 1"))
  expect(#entities("coin"), 0)
  bo.player:teleport(vector(0, 0, 0))
  sim:run(5)
  expect({ ana.match.round, bo.me.score, bo.me.wins, bo.me.coins }, { 2, 0, 1, purse })
end)

test("fire kills, and the dead come back", function(sim)
  local ana = sim:join("Ana")
  ana.player:teleport(vector(-9, 0, -7))
  sim:run(2.5)
  expect(ana.me.health, 0)
  sim:run(3)
  expect(ana.me.health, 100)
end)
