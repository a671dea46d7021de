player_state("coins", t.int, 100, { read_by = owner })
event("go", t.record { player = t.player })

local deed
on("go", function(e)
  e.player.coins += 50
  deed()
end)

local function forever()
  while true do
  end
end

local function with_long_texts(body)
  return function()
    local text = ("1"):rep(1000):rep(1000)
    local twin = text:sub(2) .. "1"
    while true do
      body(text, twin)
    end
  end
end

local runaways = {
  ["a loop that closing a coroutine starts"] = function()
    local thread = coroutine.create(function()
      local _ <close> = setmetatable({}, { __close = forever })
      coroutine.yield()
    end)
    coroutine.resume(thread)
    coroutine.close(thread)
  end,
  ["comparing long texts"] = with_long_texts(function(text, twin)
    return text == twin
  end),
  ["ordering long texts"] = with_long_texts(function(text, twin)
    return text < twin
  end),
  ["a long text as a key"] = with_long_texts(function(text, twin)
    return ({ [text] = true })[twin]
  end),
  ["counting a long text's characters"] = with_long_texts(function(text)
    utf8.len(text)
  end),
  ["searching a long text"] = with_long_texts(function(text)
    text:find("x", 1, true)
  end),
  ["next on a drained table"] = function()
    local list = table.create(100000, true)
    table.clear(list)
    while not next(list) do
    end
  end,
  ["searching the whole world"] = function()
    while true do
      nearby(vector(0, 0, 0), 1e9)
    end
  end,
  ["casting rays through a crowd"] = function()
    for number = 1, 2000 do
      spawn { position = vector(number % 50, 0, number // 50) }
    end
    while true do
      raycast(vector(0, 1, -1), vector(50, 1, 40))
    end
  end,
  ["a plain loop"] = forever,
  ["a loop inside pcall"] = function()
    while true do
      pcall(forever)
    end
  end,
  ["a loop that pcall ends"] = function()
    pcall(forever)
  end,
  ["a loop in a message handler"] = function()
    xpcall(error, forever)
  end,
  ["a loop in a coroutine"] = function()
    coroutine.resume(coroutine.create(forever))
  end,
  ["a loop in a wrapped coroutine"] = function()
    pcall(coroutine.wrap(forever))
  end,
  ["a loop in a closing variable"] = function()
    pcall(function()
      local _ <close> = setmetatable({}, { __close = forever })
      error("leaving")
    end)
  end,
  ["a loop in a comparison"] = function()
    table.sort({ 3, 2, 1 }, forever)
  end,
  ["a pattern that backtracks"] = function()
    string.find(("a"):rep(40), ("a?"):rep(40) .. ("a"):rep(40) .. "b")
  end,
  ["a quadratic pattern"] = function()
    string.find((" "):rep(200000), " -x")
  end,
  ["a huge table.move"] = function()
    table.move({}, 1, 1 << 40, 2)
  end,
  ["a false length"] = function()
    table.insert(
      setmetatable({}, {
        __len = function()
          return 1 << 40
        end,
      }),
      1,
      0
    )
  end,
}
for what, runaway in runaways do
  test(`{what} is stopped within its budget and undone`, function(sim)
    local ana = sim:join("Ana")
    deed = runaway
    emit("go", { player = ana.player })
    sim:run(0.1)
    expect(ana.me.coins, 100)
    reported_once(sim, "time budget")
    deed = function() end
    emit("go", { player = ana.player })
    expect(ana.player.coins, 150)
  end)
end

test("a coroutine that the budget stopped is closed under the budget too", function(sim)
  local ana = sim:join("Ana")
  local thread = coroutine.create(function()
    local _ <close> = setmetatable({}, { __close = forever })
    forever()
  end)
  for _, act in { coroutine.resume, coroutine.close } do
    function deed()
      act(thread)
    end
    emit("go", { player = ana.player })
  end
  expect(ana.player.coins, 100)
  assert(#sim:errors() > 0)
end)

test(
  "a tick leaves to the next the timers that it has no time for, and an endless function's wait longer",
  function(sim)
    local tries, later = 0, false
    for _ = 1, 5 do
      after(0, function()
        tries += 1
        forever()
      end)
    end
    after(0, function()
      later = true
    end)
    sim:run(TICK)
    expect({ tries, later }, { 2, false })
    sim:run(TICK)
    expect({ tries, later }, { 3, true })
    sim:run(1)
    expect(tries, 4)
    sim:run(1)
    expect(tries, 5)
    reported_once(sim, "time budget")
  end
)

test("an endless handler of an event that comes in crowds is left out for the rest of the tick", function(sim)
  local ana, tries = sim:join("Ana"), 0
  function deed()
    tries += 1
    forever()
  end
  for _ = 1, 50 do
    emit("go", { player = ana.player })
  end
  expect(tries, 3)
  reported_once(sim, "time budget")
  sim:run(TICK)
  deed = function() end
  emit("go", { player = ana.player })
  expect(ana.player.coins, 150)
end)

local asked, stuck = 0, false
player_state("badge", t.int, 7, {
  read_by = function()
    asked += 1
    while stuck do
    end
    return true
  end,
})

test("an endless group is rested, however many owners it has, and picks nobody meanwhile", function(sim)
  local ana = sim:join("Ana")
  for number = 1, 7 do
    sim:join(`P{number}`)
  end
  asked, stuck = 0, true
  sim:run(2.5)
  assert(asked <= 5, asked)
  expect(ana.me.badge, nil)
  reported_once(sim, "time budget")
  stuck = false
  sim:run(2.1)
  expect(ana.me.badge, 7)
end)
