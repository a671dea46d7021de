-- Random play, checked after every tick against a model that works out from scratch what each client may read.

local function outranks(subject, viewer)
  return viewer.rank > (if subject then subject.rank else 1)
end

local function same_team(subject, viewer)
  return subject ~= nil and subject.team ~= nil and subject.team == viewer.team
end

local AUDIENCES = {
  public = {
    everyone,
    function()
      return true
    end,
  },
  own = {
    owner,
    function(subject, viewer)
      return subject == viewer
    end,
  },
  allied = { team, same_team },
  senior = { outranks, outranks },
  mixed = {
    everyone - team + owner,
    function(subject, viewer)
      return subject == viewer or not same_team(subject, viewer)
    end,
  },
  private = { nil, function() end },
}

local VALUE =
  t.record { marks = t.list(t.string), table = t.map(t.int, t.list(t.number)), pick = t.optional(t.enum { "a", "b" }) }
local BLANK = { marks = {}, table = {} }
local REACH = 30

player_state("rank", t.int, 0)
entity_kind("crate", "prop")
for name, audience in AUDIENCES do
  player_state(name, VALUE, BLANK, { read_by = audience[1] })
  entity_state("crate", name, VALUE, BLANK, { read_by = audience[1] })
end
match_state("public", VALUE, BLANK, { read_by = everyone })
match_state("senior", VALUE, BLANK, { read_by = outranks })
event("told", t.record { player = t.player, mark = t.string }, { read_by = owner })
event("act", t.record { depth = t.int })
server.view_distance = REACH

local NAMES = { "public", "own", "allied", "senior", "mixed", "private" }
local state, marks, writes, failures = 0, 0, 0, 0
local crates = {}

-- Its own generator, since math.random is undone with a failing handler and would repeat itself.
local function roll(most)
  state = (state * 6364136223846793005 + 1442695040888963407)
  return (state >> 33) % most + 1
end

local function one_of(list)
  return list[roll(math.max(#list, 1))]
end

local function new_mark()
  marks += 1
  return `<mark {marks}>`
end

local function changed(value)
  local list, entries = table.clone(value.marks), table.clone(value.table)
  for _ = 1, roll(3) - 1 do
    table.remove(list, roll(#list + 1))
  end
  table.insert(list, roll(#list + 1), new_mark())
  entries[roll(6)] = if roll(3) == 1 then nil else { roll(1000) / 7, roll(3) }
  return { marks = list, table = entries, pick = one_of { "a", "b", false } or nil }
end

local function somewhere()
  return vector(roll(8) * 11, 0, roll(4) * 11) -- No two such places are near the edge of sight.
end

local function bodies()
  return entities("body")
end

local function write()
  local holder =
    one_of { match, one_of(bodies()) or match, one_of(bodies()) or match, one_of(entities("crate")) or match }
  local name = if holder == match then one_of { "public", "senior" } else one_of(NAMES)
  holder[name] = changed(holder[name])
  writes += 1
end

local DEEDS = {
  write,
  write,
  write,
  write,
  function()
    one_of(bodies()).team = one_of { 1, 2, false } or nil
  end,
  function()
    one_of(bodies()).rank = roll(3)
  end,
  function()
    one_of(entities()).position = somewhere()
  end,
  function()
    if #entities("crate") < 8 then
      table.insert(crates, model("box", { kind = "crate", position = somewhere(), owner = one_of(bodies()) }))
    else
      one_of(entities("crate")):remove()
    end
  end,
  function()
    (one_of(entities("crate")) or {}).owner = one_of(bodies())
  end,
  function()
    local npc = one_of(bodies())
    if npc.kind ~= "player" then
      npc:remove()
    elseif #bodies() < #players + 3 then
      table.insert(crates, spawn { position = somewhere() })
    end
  end,
}

local owed = {}
on("act", function(e)
  for _ = 1, roll(4) do
    one_of(DEEDS)()
  end
  if e.depth < 2 and roll(3) == 1 then
    emit("act", { depth = e.depth + 1 })
  end
  local told = e.depth == 0 and emit("told", { player = one_of(players), mark = new_mark() })
  if roll(4) == 1 then
    failures += 1
    error("on purpose")
  elseif told then
    table.insert(owed, told)
  end
end)

local function owner_of(thing)
  local subject = if thing.kind == "crate" then thing.owner else thing
  return if exists(subject) then subject else nil
end

local function check_value(client, copy, holder, name, may_read)
  expect(copy[name], if may_read then holder[name] else nil)
  for _, mark in if may_read then holder[name].marks else {} do
    client.allowed[mark] = true
  end
end

local function check(client)
  local link, viewer = client.link, client.link.player
  check_value(client, link.match, match, "public", true)
  check_value(client, link.match, match, "senior", outranks(nil, viewer))
  for _, thing in entities() do
    local copy, is_near = link:sees(thing), (thing.position - viewer.position):length() <= REACH
    expect(copy ~= nil, is_near or thing.kind == "player")
    if copy then
      expect(copy.position, if is_near then thing.position else nil, 0.006)
      for _, name in NAMES do
        check_value(client, copy, thing, name, AUDIENCES[name][2](owner_of(thing), viewer))
      end
    end
  end
  for _, thing in crates do
    assert(exists(thing) or not link:sees(thing))
  end
  for _, told in owed do
    if told.player == viewer then
      client.allowed[told.mark] = true
      table.insert(client.owed, told)
    end
  end
  expect(link:heard("told"), client.owed)
end

local function check_bytes(client)
  local secrets = 0
  for number = 1, marks do
    local mark = `<mark {number}>`
    expect(client.link:received(mark), client.allowed[mark] == true)
    secrets += if client.allowed[mark] then 0 else 1
  end
  assert(secrets > 0)
end

for seed = 1, 3 do
  test(`every client holds exactly what it may read, and was never sent anything else (seed {seed})`, function(sim)
    state = seed
    local clients, arrivals = {}, 0
    for _ = 1, 400 do
      if #players > 0 then
        for _ = 1, roll(5) do
          emit("act", { depth = 0 })
        end
      end
      if #clients > 2 and roll(25) == 1 then
        local leaver = table.remove(clients, roll(#clients))
        check_bytes(leaver)
        leaver.link:leave()
      end
      if #clients < 2 or (#clients < 6 and roll(15) == 1) then
        arrivals += 1
        table.insert(clients, { link = sim:join(`P{arrivals}`, { record = true }), allowed = {}, owed = {} })
      else
        sim:run(TICK)
      end
      for _, client in clients do
        check(client)
      end
      owed = {}
      crates = table.move(crates, math.max(1, #crates - 20), #crates, 1, {})
    end
    for _, client in clients do
      check_bytes(client)
    end
    assert(
      writes > 1500 and failures > 300 and arrivals > 12,
      `{writes} writes, {failures} failures, {arrivals} arrivals`
    )
    reported_once(sim, "on purpose")
  end)
end
