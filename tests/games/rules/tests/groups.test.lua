local asked, lucky = 0, nil
local function is_alive(_, viewer)
  return viewer.health > 0
end
local living = group(is_alive)

player_state("rank", t.int, 0)
player_state("mine", t.int, 1, { read_by = owner })
player_state("ours", t.int, 7, { read_by = team })
player_state("watched", t.int, 2, { read_by = owner + spectators })
player_state("theirs", t.int, 3, { read_by = everyone - team - owner })
player_state("close", t.int, 4, { read_by = within(10) })
player_state("juniors", t.int, 5, {
  read_by = function(subject, viewer)
    return viewer.rank > subject.rank and "anything true"
  end,
})
match_state("audit", t.int, 6, { read_by = admins })
match_state("gate", t.bool, false)
match_state("counted", t.int, 8, {
  read_by = function(_, viewer)
    asked += 1
    return match.gate or viewer == lucky
  end,
})
match_state("sabotage", t.optional(t.enum { "error", "write", "wait", "emit" }), nil)
event("ping", t.record {})
match_state("guarded", t.int, 9, {
  read_by = everyone - group(function()
    local deeds = { error = error, wait = wait, emit = emit }
    if match.sabotage == "write" then
      match.gate = true
    elseif match.sabotage then
      deeds[match.sabotage](if match.sabotage == "wait" then 1 else "ping")
    end
    return false
  end),
})
entity_kind("ghost", "prop")
entity_kind("beacon", "prop")
entity_kind("crumb", "prop")
show("ghost", team)
show("beacon", everyone, { distance = false })
show("crumb", everyone, { distance = 5 })
set_read_by("max_health", owner)

local function readers(clients, read)
  local names = {}
  for _, client in clients do
    if read(client) ~= nil then
      table.insert(names, client.player.name)
    end
  end
  return table.concat(names, " ")
end

local function readers_of(clients, subject, name)
  return readers(clients, function(client)
    return client:sees(subject.player)[name]
  end)
end

local function three(sim)
  local ana, bo, cy = sim:join("Ana"), sim:join("Bo"), sim:join("Cy", { admin = true })
  return { ana, bo, cy }, ana, bo, cy
end

test("owner, team, admins, + and -", function(sim)
  local all, ana, bo = three(sim)
  expect(readers_of(all, ana, "mine"), "Ana")
  expect(readers_of(all, ana, "ours"), "")
  ana.player.team, bo.player.team = 1, 1
  sim:run(TICK)
  expect(readers_of(all, ana, "ours"), "Ana Bo")
  expect(readers_of(all, ana, "theirs"), "Cy")
  expect(
    readers(all, function(client)
      return client.match.audit
    end),
    "Cy"
  )
end)

test("one who joins a team reads its old values on the next tick, and one who leaves reads nil", function(sim)
  local all, ana, bo = three(sim)
  ana.player.team = 2
  sim:run(5)
  bo.player.team = 2
  sim:run(TICK)
  expect(bo:sees(ana.player).ours, 7)
  bo.player.team = nil
  sim:run(TICK)
  expect(readers_of(all, ana, "ours"), "Ana")
end)

test("spectators are the dead who watch the owner, until they respawn", function(sim)
  local all, ana, bo = three(sim)
  expect({ bo.player:spectate(ana.player) }, { false, "alive" })
  bo.player:hurt(500)
  assert(bo.player:spectate(ana.player))
  sim:run(TICK)
  expect(readers_of(all, ana, "watched"), "Ana Bo")
  sim:run(3.1)
  expect(readers_of(all, ana, "watched"), "Ana")
end)

test("the same function makes the same group", function()
  expect(group(is_alive) == living)
  fails("expected a group", group, 5)
  fails("expected a group", function()
    return living + 1
  end)
end)

test("a function group combines with others, and follows what it reads at once", function(sim)
  local all, ana, _, cy = three(sim)
  local flag = model("rocket", { read_by = living + admins })
  local function shown()
    sim:run(TICK)
    return readers(all, function(client)
      return client:sees(flag)
    end)
  end
  expect(shown(), "Ana Bo Cy")
  ana.player:hurt(500)
  cy.player:hurt(500)
  expect(shown(), "Bo Cy")
end)

test("a function is given the owner and the viewer, and picks for any true value", function(sim)
  local all, ana, bo, cy = three(sim)
  bo.player.rank, cy.player.rank = 1, 2
  sim:run(TICK)
  expect({ readers_of(all, ana, "juniors"), readers_of(all, bo, "juniors") }, { "Bo Cy", "Cy" })
  ana.player.rank = 1
  sim:run(TICK)
  expect(readers_of(all, ana, "juniors"), "Cy")
end)

test(
  "a function is asked again at once for state, names, teams and comings and goings, and else once a second",
  function(sim)
    local ana = sim:join("Ana")
    asked = 0
    sim:run(5)
    expect(asked, 5)
    lucky = ana.player
    sim:run(1)
    expect(ana.match.counted, 8)
    local bo
    local causes = {
      function()
        match.gate = true
      end,
      function()
        ana.player.name = "Anna"
      end,
      function()
        ana.player.team = 4
      end,
      function()
        bo = sim:join("Bo")
      end,
      function()
        bo:leave()
      end,
    }
    for _, cause in causes do
      asked = 0
      sim:run(TICK)
      expect(asked, 0)
      cause()
      sim:run(TICK)
      assert(asked > 0)
    end
  end
)

for deed, message in
  { error = "ping", write = "a group may only read", emit = "a group may only read", wait = "wait can be called only" }
do
  test(`a group that tries to {deed} picks nobody, even when subtracted`, function(sim)
    local ana = sim:join("Ana")
    expect(ana.match.guarded, 9)
    match.sabotage = deed
    sim:run(3)
    expect({ ana.match.guarded, match.gate }, { nil, false })
    reported_once(sim, message)
  end)
end

test("within is true to the tick", function(sim)
  local _, ana, bo = three(sim)
  for _, case in { { 9.99, 4 }, { 10.01 }, { 9.99, 4 } } do
    bo.player:teleport(vector(case[1], 0, 0))
    sim:run(TICK)
    expect(bo:sees(ana.player).close, case[2])
  end
end)

test("things are shown by distance, which a setting and show change", function(sim)
  local ana = sim:join("Ana")
  local function place(kind, x)
    return model("box", { kind = kind, position = vector(x, 0, 0) })
  end
  local things = { place(nil, 199), place(nil, 201), place("beacon", 90000), place("crumb", 4), place("crumb", 6) }
  local function shown()
    sim:run(0.25)
    local marks = ""
    for _, thing in things do
      marks ..= if ana:sees(thing) then "x" else "-"
    end
    return marks
  end
  expect(shown(), "x-xx-")
  ana.player:teleport(vector(1.5, 0, 0))
  expect(shown(), "xxxxx")
  server.view_distance = 50
  expect(shown(), "--xxx")
end)

test("show picks who is shown a kind, and set_read_by who reads the engine's values", function(sim)
  local all, ana, bo = three(sim)
  ana.player.team, bo.player.team = 1, 1
  local ghost = model("box", { kind = "ghost", owner = ana.player })
  sim:run(TICK)
  expect(
    readers(all, function(client)
      return client:sees(ghost)
    end),
    "Ana Bo"
  )
  expect({ readers_of(all, ana, "max_health"), readers_of(all, ana, "health") }, { "Ana", "Ana Bo Cy" })
end)
