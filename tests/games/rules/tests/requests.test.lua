player_state("coins", t.int { min = 0 }, 100, { read_by = owner })
match_state("served", t.int, 0)

local seen, does = {}, {}
local function serve(e)
  match.served += 1
  table.insert(seen, e)
  return does.handler and does.handler(e)
end

on_request("plain", t.record {}, serve)
on_request("buy", t.record { count = t.int { min = 1, max = 10 }, note = t.optional(t.string { max = 8 }) }, serve)
on_request(
  "aim",
  t.record { at = t.optional(t.vector), power = t.optional(t.number), path = t.optional(t.list(t.vector)) },
  serve
)
on_request("use", t.record { entity = t.optional(t.entity), who = t.optional(t.player) }, serve, { burst = 50 })
on_request("fast", t.record { number = t.optional(t.int) }, serve, { rate = 1000, burst = 1000 })
on_request("slow", t.record {}, serve, { rate = 1, burst = 2 })
for _, priority in { 200, 10 } do
  check_request("buy", function(e)
    return does.check and does.check(e, priority)
  end, { priority = priority })
end

local function burn(instructions)
  for _ = 1, instructions do
  end
end

test("a request arrives once, with its sender as player", function(sim)
  local ana = sim:join("Ana", { latency = 0.2, jitter = 0.1 })
  ana:request("test.buy", { count = 3 })
  ana:request("plain")
  sim:run(0.05)
  expect(seen, {})
  sim:run(1)
  expect(seen, { { player = ana.player, count = 3 }, { player = ana.player } })
  fails("is a request, not an event", emit, "plain")
end)

test("the client checks a request, and the server checks it again", function(sim)
  local ana = sim:join("Ana")
  for _, payload in
    {
      {},
      { count = 0 },
      { count = 11 },
      { count = -1 },
      { count = 1.5 },
      { count = "1" },
      { count = 1, note = "far too long" },
      { count = 1, price = 0 },
    }
  do
    fails("buy", ana.request, ana, "buy", payload)
    ana:forge("buy", payload)
    sim:run(0.2)
  end
  ana:forge("buy", { count = 1, note = "\xff\xfe" })
  ana:forge("no_such_request")
  sim:run(0.2)
  expect(seen, {})
  ana:forge("buy", { count = 10 })
  sim:run(0.2)
  expect(#seen, 1)
end)

test("NaN and infinity never reach a handler", function(sim)
  local ana = sim:join("Ana")
  for _, bad in { 0 / 0, math.huge, -math.huge } do
    for _, payload in { { power = bad }, { at = vector(0, bad, 0) }, { path = { vector(1, 1, 1), vector(0, 0, bad) } } } do
      ana:forge("aim", payload)
      sim:run(0.2)
    end
  end
  expect({ seen, ana.status }, { {}, "playing" })
end)

test("the players that it names are here, and the entities alive and shown to the sender", function(sim)
  local ana, bo, cy = sim:join("Ana"), sim:join("Bo"), sim:join("Cy")
  local near, gone, left = model("box"), model("box"), cy.player
  local far, hidden = model("box", { position = vector(999, 0, 0) }), model("box", { read_by = admins })
  local far_npc = spawn { position = vector(999, 0, 0) }
  bo.player:teleport(vector(999, 0, 0))
  sim:run(0.3)
  gone:remove()
  cy:leave()
  sim:run(0.1)
  for _, payload in
    {
      { entity = gone },
      { entity = far },
      { entity = hidden },
      { who = left },
      { who = far_npc },
      { who = near },
      { entity = match },
    }
  do
    ana:forge("use", payload)
  end
  ana:request("use", { entity = near, who = bo.player })
  sim:run(0.1)
  expect(seen, { { player = ana.player, entity = near, who = bo.player } })
end)

test("ten a second after a burst of five, for each sender and request", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  for _ = 1, 20 do
    ana:request("plain")
  end
  sim:run(TICK)
  expect(#seen, 5)
  bo:request("plain")
  ana:request("aim")
  for _ = 1, 90 do
    ana:request("plain")
    sim:run(TICK)
  end
  expect(#seen, 5 + 2 + 30)
end)

test("a request may have its own rate and burst", function(sim)
  local ana = sim:join("Ana")
  for _ = 1, 91 do
    ana:request("slow")
    sim:run(TICK)
  end
  expect(#seen, 2 + 3)
end)

test("past 2 ms a sender's later requests of that tick are dropped, and nobody else's", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  function does.handler(e)
    burn(if e.number then 300000 else 0) -- Counted as 1.5 ms.
  end
  for number = 1, 4 do
    ana:request("fast", { number = number })
  end
  bo:request("fast")
  sim:run(TICK)
  ana:request("fast", { number = 5 })
  sim:run(TICK)
  expect({ seen[1].number, seen[2].number, seen[3].player, seen[4].number, #seen }, { 1, 2, bo.player, 5, 4 })
end)

test("a sender past their time 20 ticks in a row is kicked, and one who rests is not", function(sim)
  local ana = sim:join("Ana")
  function does.handler()
    burn(500000)
  end
  local function hog(ticks)
    for _ = 1, ticks do
      ana:request("fast")
      sim:run(TICK)
    end
  end
  hog(19)
  sim:run(TICK)
  hog(19)
  expect(#players, 1)
  hog(1)
  expect({ #players, ana.status }, { 0, "dismissed" })
  expect_text(ana.reason, "too much of the server's time")
end)

test("senders take turns under a total budget, and those deferred lose nothing", function(sim)
  local clients = {}
  for number = 1, 30 do
    clients[number] = sim:join(`P{number}`)
  end
  function does.handler()
    burn(300000)
  end
  for _, client in clients do
    client:request("plain")
  end
  sim:run(TICK)
  assert(#seen < 15, #seen)
  sim:run(3 * TICK)
  expect({ #seen, #players }, { 30, 30 })
end)

test("16 of one player's handlers wait at once, and the rest are dropped", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  function does.handler()
    wait(1)
  end
  for _ = 1, 20 do
    ana:request("fast")
  end
  bo:request("fast")
  sim:run(0.5)
  expect(#seen, 17)
  sim:run(1)
  ana:request("fast")
  sim:run(TICK)
  expect(#seen, 18)
end)

test("64 requests wait while the match loads, and those past that are dropped", function(sim)
  local ana = sim:join("Ana", { latency = 0.3 })
  next_match()
  while ana.status == "playing" do
    sim:run(TICK)
  end
  for number = 1, 70 do
    ana:request("fast", { number = number })
  end
  sim:run(1)
  expect({ match.number, match.served }, { 2, 64 })
end)

test("a request that crosses with a change of match runs once, in the new match", function(sim)
  local ana = sim:join("Ana", { latency = 0.3 })
  ana:request("plain")
  sim:run(0.2)
  expect(match.served, 1)
  ana:request("buy", { count = 2 })
  next_match()
  sim:run(2)
  expect({ match.number, match.served }, { 2, 1 })
end)

test("checks run by priority, before the handler", function(sim)
  local ana, order = sim:join("Ana"), {}
  function does.check(_, priority)
    table.insert(order, priority + #seen)
  end
  ana:request("buy", { count = 1 })
  sim:run(TICK)
  expect({ order, #seen }, { { 10, 200 }, 1 })
end)

local refusals = {
  ["returns false"] = {
    "refused",
    function()
      return false
    end,
  },
  refuses = {
    "no thanks",
    function()
      refuse("no thanks")
    end,
  },
  ["refuses inside pcall"] = {
    "no thanks",
    function()
      pcall(refuse, "no thanks")
    end,
  },
  fails = { "error", error, "the server's own words" },
  waits = { "error", wait, 1 },
}
for what, case in refusals do
  test(`a check that {what} refuses the request and undoes the chain`, function(sim)
    local ana, bo = sim:join("Ana", { record = true }), sim:join("Bo")
    function does.check(e, priority)
      e.player.coins -= 1
      if priority == 200 then
        return case[2](case[3])
      end
    end
    ana:request("buy", { count = 1 })
    sim:run(2)
    expect({ seen, ana.player.coins, bo:heard("refused") }, { {}, 100, {} })
    expect(ana:heard("refused"), { { request = "buy", reason = case[1] } })
    expect({ #sim:errors(), ana:received("own words") }, { if case[3] then 1 else 0, false })
  end)
end

test("refuse in a handler undoes it, back to its last wait", function(sim)
  local ana = sim:join("Ana")
  function does.handler(e)
    e.player.coins -= 10
    if e.count == 2 then
      wait(0.1)
      e.player.coins -= 50
    end
    refuse("sold out")
  end
  ana:request("buy", { count = 1 })
  ana:request("buy", { count = 2 })
  sim:run(1)
  expect({ ana.me.coins, #ana:heard("refused"), ana:heard("refused")[2].reason }, { 90, 2, "sold out" })
  fails("only in a request's check or handler", refuse, "no")
end)

test("a player sends a request with /request, or a key bound to it", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  ana:command("/request buy count=4 note=hello")
  ana:command("/request use who=Bo")
  ana:command("/request buy count=40")
  ana:command("/bind g buy count=2")
  ana:key("g")
  ana:command("/unbind g")
  ana:key("g")
  sim:run(0.1)
  expect(seen, {
    { player = ana.player, count = 4, note = "hello" },
    { player = ana.player, who = bo.player },
    { player = ana.player, count = 2 },
  })
  expect_text(ana:screen(), "buy.count: expected a whole number from 1 to 10, got 40")
end)
