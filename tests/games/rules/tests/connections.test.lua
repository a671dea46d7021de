match_state("noise", t.string, "", { read_by = everyone })
match_state("count", t.int, 0, { read_by = everyone })
player_state("coins", t.int, 0, { read_by = owner })
event("counted", t.record { number = t.int, padding = t.optional(t.string) }, { read_by = everyone })

local story = {}
for _, name in { "joining", "joined", "spawned", "dropped", "resumed", "left" } do
  on(name, function(e)
    table.insert(story, `{name} {e.player.name}`)
    if e.player.name == "Gatecrasher" then
      e.reason = "Members only"
      return false
    end
  end)
end

local function told()
  local text = table.concat(story, ", ")
  table.clear(story)
  return text
end

test("joining, joined, spawned and left, on the server and for the others", function(sim)
  local ana = sim:join("Ana")
  local bo = sim:join("Bo")
  expect(players, { ana.player, bo.player })
  bo:leave()
  sim:run(TICK)
  expect(told(), "joining Ana, joined Ana, spawned Ana, joining Bo, joined Bo, spawned Bo, left Bo")
  expect({ players, #ana:heard("joined"), #ana:heard("left"), exists(bo.player) }, { { ana.player }, 2, 1, false })
end)

test("joining may be stopped, with a reason", function(sim)
  expect({ sim:join("Gatecrasher") }, { nil, "Members only" })
  expect({ told(), players, entities("player") }, { "joining Gatecrasher", {}, {} })
end)

test("a dropped player is kept for a while, and resumes as they were", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  ana.player.coins = 9
  told()
  ana:drop()
  sim:run(server.reconnect_seconds - 1)
  expect({ told(), bo:sees(ana.player).connected }, { "dropped Ana", false })
  local again = sim:join("Ana")
  expect(
    { told(), again.player, again.me.coins, bo:sees(ana.player).connected },
    { "resumed Ana", ana.player, 9, true }
  )
  again:drop()
  sim:run(server.reconnect_seconds + 0.1)
  expect(told(), "dropped Ana, left Ana")
end)

test("a second connection takes over while the first looks alive, and closing the first changes nothing", function(sim)
  local old = sim:join("Ana")
  told()
  local new = sim:join("Ana")
  expect(old.status, "dismissed")
  old:drop()
  sim:run(60)
  expect({ told(), players, new.status }, { "", { old.player }, "playing" })
end)

test("a kicked player is told why", function(sim)
  local ana = sim:join("Ana")
  ana.player:kick("Too good")
  sim:run(TICK)
  expect({ ana.status, ana.reason, players }, { "dismissed", "Too good", {} })
end)

test("a name is one plain line", function(sim)
  expect(sim:join(" Zoë\n\u{202e}\27[31m ").player.name, "Zoë   [31m")
  expect(sim:join(("é"):rep(100)).player.name, ("é"):rep(24))
  expect({ sim:join("").player.name, sim:join("Zoë\n\n\n[31m").player.name }, { "Guest 3", "Zoë   [31m 4" })
end)

local function churn(sim, ticks, padding)
  for _ = 1, ticks do
    match.count += 1
    match.noise = tostring(match.count):rep(4000):sub(1, 8000)
    emit("counted", { number = match.count, padding = padding })
    sim:run(TICK)
  end
end

test("one who stops reading for a while catches up by a snapshot, and misses no event", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  local doomed = model("box")
  sim:run(TICK)
  local joining = bo.bytes
  bo:stall()
  churn(sim, 100)
  doomed:remove()
  sim:run(TICK)
  local successor, cy = model("sphere"), sim:join("Cy")
  churn(sim, 200)
  bo:stall(false)
  sim:run(0.2)
  expect(
    { bo.match.count, bo:heard("counted"), bo:sees(successor), bo:sees(cy.player).name },
    { 300, ana:heard("counted"), successor, "Cy" }
  )
  expect(bo:sees(doomed), nil)
  assert(bo.bytes - joining < 290 * 1024 and ana.bytes > 2000 * 1024, bo.bytes)
end)

for why, case in { ["for too long"] = { 33 * 30 }, ["while events pile up"] = { 150, ("x"):rep(4000) } } do
  test(`one who stops reading {why} is dropped, costs little until then, and the others miss nothing`, function(sim)
    local ana, bo = sim:join("Ana"), sim:join("Bo")
    told()
    local joining = bo.bytes
    bo:stall()
    churn(sim, case[1], case[2])
    expect({ told(), ana.match.count, #ana:heard("counted") }, { "dropped Bo", case[1], case[1] })
    bo:stall(false)
    sim:run(TICK)
    expect(bo.status, "offline")
    assert(bo.bytes - joining < 280 * 1024, bo.bytes)
  end)
end

local misdeeds = {
  { "malformed", "" },
  { "malformed", "\99" },
  { "malformed", "\1\1\0" },
  { "malformed", "\2\1\1\17\200" },
  { "malformed", "\2\1\50\0\0\0\0" },
  { "malformed", "\2\9\1" },
  { "too large", "\2\1\1" .. ("\0"):rep(16384) },
  { "too fast", "\2\1\1", 5000 },
}
test("a malformed, oversized or flooding client is dropped, and nobody else notices", function(sim)
  local ana = sim:join("Ana")
  for _, misdeed in misdeeds do
    local eve = sim:join("Eve")
    for _ = 1, misdeed[3] or 1 do
      eve:send(misdeed[2])
    end
    churn(sim, 2)
    expect_text(eve.reason, misdeed[1])
    expect_text(logged(sim), "Dropped Eve")
    expect({ players, ana.match.count }, { { ana.player }, match.count })
  end
end)

test("a body walks, sprints and jumps by its input, and stops when that does", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  ana:input { move = vector(30, 0, 0) }
  sim:run(1)
  expect(ana.player.position, vector(5, 0, 0), 0.01)
  ana:input { move = vector(0, 0, -1), sprint = true }
  sim:run(1)
  ana:input {}
  sim:run(1)
  expect(ana.player.position, vector(5, 0, -8), 0.2)
  expect(ana.me.position, ana.player.position)
  expect(bo:sees(ana.player).position, ana.player.position, 0.0051)
  ana:press("jump")
  sim:run(0.4)
  assert(ana.player.position.y > 1)
  sim:run(1)
  local bytes = bo.bytes
  sim:run(1)
  expect({ ana.player.position.y, bo.bytes }, { 0, bytes })
end)

test("twenty inputs a tick walk no faster, and time cannot be banked", function(sim)
  local ana = sim:join("Ana")
  local function varint(number)
    return if number < 128 then string.char(number) else string.char(number & 127 | 128) .. varint(number >> 7)
  end
  ana:send("\2\1\1\0\0\0\0")
  sim:run(10)
  for tick = 0, 59 do
    ana:send("\2\1" .. varint(2 + tick * 20) .. ("\0\127\0\0"):rep(20))
    sim:run(TICK)
  end
  assert(ana.player.position.x >= 10 and ana.player.position.x <= 10 + 5 * 0.27, ana.player.position.x)
end)
