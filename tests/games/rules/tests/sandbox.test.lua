player_state("coins", t.int, 100, { read_by = owner })
event("go", t.record { player = t.player })

local deed
on("go", function(e)
  e.player.coins += 50
  deed()
end)

local ticks, spins = 0, false
on("tick", function()
  ticks += 1
  while spins do
  end
end)

local function forever()
  while true do
  end
end

local runaways = {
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

local bombs = {
  ["one huge string"] = {
    "memory budget",
    function()
      pcall(string.rep, "x", 1 << 30)
    end,
  },
  ["a string that doubles"] = {
    "budget",
    function()
      local text = "x"
      while true do
        pcall(function()
          text ..= text
        end)
      end
    end,
  },
  ["recursion"] = {
    "overflow",
    function()
      local function down()
        return 1 + down()
      end
      down()
    end,
  },
  ["spawning without end"] = {
    "at most 100000 entities",
    function()
      while true do
        model("box")
      end
    end,
  },
}
for what, case in bombs do
  test(`{what} is undone, and the match goes on`, function(sim)
    local ana = sim:join("Ana")
    deed = case[2]
    emit("go", { player = ana.player })
    sim:run(0.1)
    expect({ ana.me.coins, entities("prop") }, { 100, {} })
    reported_once(sim, case[1])
  end)
end

test("an endless tick handler is rested, rather than taking every tick", function(sim)
  ticks, spins = 0, true
  sim:run(1.5)
  expect(ticks, 4)
  reported_once(sim, "time budget")
end)

test("scripts reach nothing outside, and cannot change what modules share", function()
  for _, name in { "io", "os", "debug", "package", "load", "loadstring", "loadfile", "dofile", "collectgarbage" } do
    expect(_G[name], nil)
  end
  expect({ string.dump, getmetatable(match), getmetatable(vector(0, 0, 0)) }, { nil, false, false })
  fails("__gc", setmetatable, {}, { __gc = print })
  fails("frozen", function()
    math.floor = nil
  end)
  fails("frozen", function()
    getmetatable("").__index = nil
  end)
  fails("frozen", table.insert, players, 1)
end)

test("a handler cannot yield, but its own coroutines can", function(sim)
  local ana = sim:join("Ana")
  local count = coroutine.wrap(function(first)
    coroutine.yield(first)
    coroutine.yield(first + 1)
  end)
  expect({ count(1), (count()) }, { 1, 2 })
  deed = coroutine.yield
  emit("go", { player = ana.player })
  reported_once(sim, "a handler cannot yield")
end)
