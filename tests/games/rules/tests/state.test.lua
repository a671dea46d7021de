match_state("round", t.int { min = 0, max = 9 }, 1, { read_by = everyone, help = "The round" })
match_state("hidden", t.string, "kept on the server")
match_state("scores", t.map(t.string, t.int), { a = 1, b = 2, c = 3 }, { read_by = everyone })
match_state("log", t.list(t.int), {}, { read_by = everyone })
match_state(
  "spot",
  t.record { at = t.vector, tags = t.list(t.string, { max = 2 }), note = t.optional(t.string) },
  { at = vector(0, 0, 0), tags = {} },
  { read_by = everyone }
)
match_state("leader", t.optional(t.player), nil, { read_by = everyone })
match_state("target", t.optional(t.entity), nil, { read_by = everyone })
match_state("share", t.number { min = 0, max = 1, step = 0.25 }, 0)
match_state("phase", t.enum { "warm", "play" }, "warm", { read_by = everyone })
match_state("motto", t.string { max = 4 }, "")
match_state("open", t.bool, false)
match_state("ratio", t.number, 0, { read_by = everyone })
server_state("best", t.int, 0, { read_by = everyone })
player_state("coins", t.int { min = 0 }, 5, { read_by = owner })
player_state("kills", t.int, 0, { read_by = everyone })
entity_kind("turret", "prop")
entity_state("turret", "shells", t.int { min = 0, max = 6 }, 6, { read_by = owner })
entity_state("turret", "level", t.int, 1, { read_by = everyone })
for _, base in { "body", "sound", "effect" } do
  entity_kind(`my_{base}`, base)
  entity_state(`my_{base}`, "charge", t.int, 3, { read_by = everyone })
end

test("the engine's own values are on both sides", function(sim)
  local ana = sim:join("Ana")
  expect({ match.number, match["engine.number"], ana.match.number, ana.match["engine.number"] }, { 1, 1, 1, 1 })
  expect({ match.map, match.gametype }, {})
  expect({ server.hostname, ana.server.hostname }, { "rules", "rules" })
  fails("read-only", function()
    match.number = 2
  end)
end)

test("a value is also read and written under its module's name", function(sim)
  match["test.round"] = 4
  expect({ match.round, sim:join("Ana").match["test.round"] }, { 4, 4 })
end)

test("a write that does not fit is refused at its line, never clamped", function()
  local this_line = tonumber(select(2, pcall(error, "", 2)):match(":(%d+):"))
  fails(`tests/state.test.lua:{this_line + 2}: match.round: expected a whole number from 0 to 9, got 10`, function()
    match.round = 10
  end)
  local wrong = {
    round = { -1, 2.5, "3", true, 0 / 0, math.huge },
    ratio = { 0 / 0, math.huge, -math.huge, "1" },
    share = { 0.3, 1.25 },
    phase = { "cold", 1 },
    motto = { "five!", 5 },
    open = { 1, "true" },
    log = { { 1, "x" }, { [2] = 1 }, { a = 1 }, 4 },
    scores = { { 1 }, { a = "x" } },
    leader = { model("box"), "Ana" },
    spot = { {}, { at = vector(0, 0, 0), tags = { "a", "b", "c" } }, { at = vector(0, 0, 0), tags = {}, extra = 1 } },
  }
  for name, values in wrong do
    local before = match[name]
    for _, value in values do
      fails(`match.{name}`, function()
        match[name] = value
      end)
      expect(match[name], before)
    end
  end
  fails("got nil", function()
    match.round = nil
  end)
end)

test("2.0 is an int", function()
  match.round = 4 / 2
  expect(math.type(match.round), "integer")
end)

test("a misspelt name is an error that offers the right one", function()
  fails('match.ruond is not declared (did you mean "round"?)', function()
    return match.ruond
  end)
end)

test("lists, maps and records are frozen all the way down, and are changed by writing them whole", function(sim)
  local tags = { "a" }
  match.spot = { at = vector(1, 2, 3), tags = tags }
  tags[1] = "changed afterwards"
  local changes = {
    function()
      match.scores.a = 5
    end,
    function()
      match.scores.z = 5
    end,
    function()
      table.insert(match.spot.tags, "b")
    end,
    function()
      rawset(match.spot, "note", "x")
    end,
    function()
      table.clear(match.scores)
    end,
  }
  for _, change in changes do
    fails("frozen", change)
  end
  local copy = table.clone(match.scores)
  copy.a = 5
  match.scores = copy
  local ana = sim:join("Ana")
  expect(ana.match.scores, { a = 5, b = 2, c = 3 })
  expect(ana.match.spot, { at = vector(1, 2, 3), tags = { "a" } })
  assert(table.isfrozen(ana.match.spot.tags))
end)

test("a value without a read_by stays on the server, name and all", function(sim)
  local ana = sim:join("Ana", { record = true })
  expect(ana.match.hidden, nil)
  expect({ ana:received("kept on the server"), ana:received("hidden"), ana:received("round") }, { false, false, true })
end)

test("a map's keys replaced within one tick arrive exactly", function(sim)
  local ana = sim:join("Ana")
  match.scores = {}
  match.scores = { d = 1, e = 2, f = 3 }
  sim:run(TICK)
  expect(ana.match.scores, { d = 1, e = 2, f = 3 })
end)

test("a latecomer reads the present round, and nothing private to others", function(sim)
  local ana = sim:join("Ana")
  match.round, ana.player.coins = 2, 77
  sim:run(1)
  local bo = sim:join("Bo")
  expect({ bo.match.round, bo.me.coins, ana.me.coins }, { 2, 5, 77 })
  expect(bo:sees(ana.player).coins, nil)
end)

test("numbers arrive exactly", function(sim)
  local ana = sim:join("Ana")
  for _, number in { 0.1, -1e300, 2 ^ 53 + 2, 1 / 3, 5e-324 } do
    match.ratio, server.best = number, math.mininteger
    sim:run(TICK)
    expect({ ana.match.ratio, ana.server.best }, { number, math.mininteger })
  end
end)

test("one changed element of a long list costs about one element, and no change costs nothing", function(sim)
  local list = table.create(5000, 123456)
  match.log = list
  local ana = sim:join("Ana")
  local before = ana.bytes
  match.log, match.round = list, match.round
  sim:run(2)
  expect(ana.bytes, before)
  list[2500] = 7
  match.log = list
  sim:run(TICK)
  table.insert(list, 1, 9)
  match.log = list
  sim:run(TICK)
  expect(ana.match.log, list)
  assert(ana.bytes - before < 40, ana.bytes - before)
end)

test("a player starts from the defaults each time they join", function(sim)
  local ana = sim:join("Ana")
  ana.player.coins = 50
  ana:leave()
  sim:run(0.1)
  expect(sim:join("Ana").me.coins, 5)
end)

test("a person's values reach their readers at any distance, and an NPC's only with its body", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  local npc = spawn { position = vector(3, 0, 0) }
  npc.kills, bo.player.kills = 2, 4
  bo.player:teleport(vector(5000, 0, 0))
  sim:run(0.3)
  expect({ ana:sees(npc).kills, ana:sees(bo.player).kills }, { 2, 4 })
  expect(ana:sees(bo.player).position, nil)
  expect(bo:sees(npc), nil)
  expect(#players, 2)
end)

test("an entity's values start from their defaults, and go by its owner", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  local turret = model("rocket", { kind = "turret", owner = ana.player })
  turret.shells -= 1
  sim:run(TICK)
  expect({ ana:sees(turret).shells, bo:sees(turret).level, model("box", { kind = "turret" }).shells }, { 5, 1, 6 })
  expect(bo:sees(turret).shells, nil)
  turret.owner = bo.player
  sim:run(TICK)
  expect({ [1] = ana:sees(turret).shells, [2] = bo:sees(turret).shells }, { [2] = 5 })
end)

test("each base has its own maker", function(sim)
  local ana = sim:join("Ana")
  local things = {
    spawn { kind = "my_body" },
    play_sound("hum", { kind = "my_sound" }),
    play_effect("fire", { kind = "my_effect" }),
  }
  sim:run(TICK)
  for _, thing in things do
    expect(ana:sees(thing).charge, 3)
  end
  fails("was not declared as a prop", model, "box", { kind = "my_body" })
  fails('no module declares the kind "turet" (did you mean "turret"?)', model, "box", { kind = "turet" })
end)

test("a reference to something gone fails exists, reads nil on a client, and never means anything else", function(sim)
  local ana = sim:join("Ana")
  local turret = model("box", { kind = "turret" })
  match.target = turret
  sim:run(TICK)
  expect(ana.match.target, turret)
  turret:remove()
  sim:run(TICK)
  local successor = model("box", { kind = "turret" })
  sim:run(TICK)
  expect({ exists(match.target), exists(successor), turret == successor }, { false, true, false })
  expect(ana.match.target, nil)
  fails("no longer exists", function()
    turret.level = 2
  end)
end)

test("a reference reads nil while its target is not shown", function(sim)
  local ana = sim:join("Ana")
  match.target = model("box", { position = vector(900, 0, 0) })
  sim:run(0.3)
  expect(ana.match.target, nil)
  match.target.position = vector(1, 0, 0)
  sim:run(TICK)
  expect(ana.match.target, match.target)
end)

test("declaring belongs at a module's top", function()
  for _, declare in { match_state, server_state, player_state, event, on, on_request, entity_kind } do
    fails("belongs at a module's top", declare, "late", t.int, 0)
  end
end)
