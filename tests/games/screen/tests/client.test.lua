local function joined(sim)
  local ana = sim:join("Ana")
  sim:run(0.1)
  table.clear(asked)
  sim:log()
  return ana
end

local function try(sim, deed)
  emit("try", { deed = deed })
  sim:run(2 * TICK)
end

test("a request at a script's top waits until the match plays", function(sim)
  sim:join("Ana")
  sim:run(0.1)
  expect(asked, { "at load" })
end)

test("elements show their text, with lists flattened and false left out", function(sim)
  expect(joined(sim):screen(), "Round 1 of 3\n1 here\nCount\n2.5\nLocked\nShop")
end)

test("a UI is redrawn only when state that it read has changed", function(sim)
  local ana = joined(sim)
  local function draws()
    sim:run(1)
    return select(2, logged(sim):gsub("drawn", ""))
  end
  match.unread, match.round, ana.player.coins = 5, match.round, 9
  ana:input { move = vector(1, 0, 0) }
  expect(draws(), 0)
  match.round = 2
  ana.player:hurt(1)
  expect(draws(), 1)
  ana:click("Count")
  expect(draws(), 1)
  local bo = sim:join("Bo")
  sim:log()
  bo:leave()
  expect(draws(), 1)
  expect_text(ana:screen(), "Round 2 of 3\n1 here\nclicked 1")
end)

test("client state is checked like any other", function(sim)
  local ana = joined(sim)
  for _ = 1, 4 do
    ana:click("Count")
  end
  expect(ana.client.count, 3)
  reported_once(sim, "client.count: expected a whole number of at most 3, got 4")
end)

test("a disabled button does nothing, and a missing one fails the test", function(sim)
  local ana = joined(sim)
  ana:click("Locked")
  fails('no element to click that says "Round"', ana.click, ana, "Round")
end)

test("open waits for a dialog's answer, and nothing behind it can be clicked meanwhile", function(sim)
  local ana = joined(sim)
  ana:click("Shop")
  ana.player.coins = 8
  sim:run(0.5)
  expect_text(ana:screen(), "Spend 8?\nYes")
  fails("no element", ana.click, ana, "Count")
  expect(asked, {})
  ana:click("Yes")
  sim:run(0.1)
  expect({ asked, ana:screen():find("Spend") }, { { "sure: true" } })
end)

test("an Input hands over its text", function(sim)
  local ana = joined(sim)
  ana:type("Name", "<b>Zoë</b>")
  expect_text(ana:screen(), "Shop\n<b>Zoë</b>")
end)

test("an action answers to its key, its pad button, its name and the player's own binding", function(sim)
  local ana = joined(sim)
  ana:key("q")
  ana:key("pad_x")
  ana:press("wave")
  ana:command("/bind KeyE wave")
  ana:key("e")
  ana:command("/bind q jump")
  ana:key("q")
  sim:run(0.2)
  expect(asked, { "waved", "waved", "waved", "waved" })
  assert(ana.player.position.y > 0)
  ana:key("mouse1", true)
  expect(ana.client.count, 1)
  ana:key("mouse1", false)
  expect(ana.client.count, 2)
  fails("no client script declares the action", ana.press, ana, "dance")
end)

test("W walks away from the camera", function(sim)
  local ana = joined(sim)
  ana:key("w", true)
  sim:run(1)
  expect(ana.player.position, vector(0, 0, 5), 0.2)
end)

test("a frame has who came and went, then events after their state, then frame", function(sim)
  local ana, bo = joined(sim), sim:join("Bo")
  bo:stall()
  try(sim, "trace")
  sim:log()
  emit("prize", { items = { "cake" } })
  match.round = 3
  bo:leave()
  sim:run(TICK)
  expect_text(logged(sim), "left\tBo\nprize\tin round 3\nother hears a prize; its badge has 1, from load 1\nframe\t")
  expect(ana:heard("prize"), { { items = { "cake" } } })
end)

test("saved client state outlives a match, and other client state does not", function(sim)
  local ana = joined(sim)
  ana:click("Count")
  ana:command("/set volume 0.25")
  next_match()
  sim:run(0.2)
  expect({ ana.match.number, ana.client.count, ana.client["engine.volume"], ana.client.volume }, { 2, 0, 0.25, 1 })
end)

test("a client's handler that fails is undone, with its requests and mounts", function(sim)
  local ana = joined(sim)
  try(sim, "fail_halfway")
  expect({ ana.client.count, asked, ana:screen():find("never") }, { 0, {} })
  reported_once(sim, "halfway")
end)

test("now is the server's clock, and a mount can be removed", function(sim)
  sim:run(100)
  local ana = joined(sim)
  try(sim, "toast")
  sim:run(1)
  expect_text(ana:screen(), "at 101")
  sim:run(1.1)
  expect(ana:screen():find("at 10"), nil)
end)

test("a script that asks too much loses requests, not its place", function(sim)
  local ana = joined(sim)
  try(sim, "spam")
  sim:run(10)
  expect(ana.status, "playing")
  assert(#asked >= 100 and #asked <= 200, #asked)
end)

local faults = {
  write_in_ui = "a UI's function may only read",
  huge_ui = "at most 20000 elements",
  loop = "time budget",
  write_server = "round is the server's to change",
  write_event = "frozen",
  yield = "a handler cannot yield",
  wait = "global 'wait'",
  listen_late = "belongs at a script's top",
  bad_payload = "ask.number: expected a whole number of at most 5",
  bad_request = "prize is an event, not a request",
  bad_property = 'did you mean "onClick"',
  outside_image = "src is a file of the game's",
  require_server = "is a server file",
}
for deed, message in faults do
  test(`a client script's {deed} is reported with its line`, function(sim)
    local ana = joined(sim)
    try(sim, deed)
    assert(reported_once(sim, message):match("^main.client.lua:%d+: "))
    expect_text(ana:screen(), "Round 1")
  end)
end
