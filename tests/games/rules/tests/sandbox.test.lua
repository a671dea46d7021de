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

on_request("spin", t.record {}, forever)

test("a player who keeps asking for an endless handler is kicked, and one who asks once is not", function(sim)
  local ana, eve = sim:join("Ana"), sim:join("Eve")
  ana:request("spin")
  for _ = 1, 14 do
    eve:request("spin")
    sim:run(0.1)
  end
  expect({ ana.status, eve.status }, { "playing", "dismissed" })
  reported_once(sim, "time budget")
end)

test("someone who joins at the limit of entities is told so", function(sim)
  while pcall(after, 1000, print) do
  end
  expect_text(select(2, sim:join("Ana")), "so many things")
  expect_text(logged(sim), "at most 100000 entities")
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
