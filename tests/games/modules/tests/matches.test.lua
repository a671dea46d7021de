server_state("linger", t.number, 0)

for _, name in { "ending", "stopping" } do
  on(name, function()
    remember(name)
    wait(server.linger)
    remember(`{name} done`)
    say(`{name} done`)
  end)
end

test("start is heard once, before anyone is there", function(sim)
  sim:join("Ana")
  sim:run(1)
  expect(
    { server.history, match.round, match.map, #entities("prop") },
    { { "start 1 with 0", "joined Ana" }, 1, "forest", 1 }
  )
end)

test("the next match starts afresh on its map and gametype, with the same people and the server's state", function(sim)
  local ana = sim:join("Ana")
  local player, crate = ana.player, model("crate")
  match.round, player.kills = 5, 3
  after(1, error)
  next_match { map = "yard", gametype = "tdm" }
  sim:run(2)
  expect(
    ana.server.history,
    { "start 1 with 0", "joined Ana", "ending", "ending done", "start 2 with 0", "joined Ana" }
  )
  expect(
    { ana.match.number, ana.match.map, ana.match.gametype, ana.match.round, ana.me.kills },
    { 2, "yard", "tdm", 1, 0 }
  )
  expect({ players, exists(crate), #entities("prop") }, { { player }, false, 2 })
  expect_text(ana:screen(), "First to 7")
  next_match()
  sim:run(0.2)
  expect({ match.number, match.map, match.gametype }, { 3, "yard", "tdm" })
end)

test("a match waits for its ending handlers, to a deadline", function(sim)
  server.linger = 2
  next_match()
  sim:run(1.9)
  expect(match.number, 1)
  sim:run(0.3)
  expect(match.number, 2)
  server.linger = 1000
  next_match()
  sim:run(10.2)
  expect(match.number, 3)
  expect_text(logged(sim), "were cancelled")
end)

test("the server waits for its stopping handlers, and players hear the last of them", function(sim)
  local ana = sim:join("Ana")
  local began = now()
  server.linger = 2
  sim:stop()
  expect(now() - began, 2, 0.1)
  expect(
    { ana.status, ana.reason, ana:heard("chat")[1].text },
    { "offline", "The server has stopped.", "stopping done" }
  )
end)

test("an unknown map is refused at its line, and a next match that does not load leaves this one playing", function(sim)
  fails('there is no map "yrad" (did you mean "yard"?)', next_match, { map = "yrad" })
  local ana = sim:join("Ana")
  next_match { gametype = "broken" }
  sim:run(1)
  expect({ ana.match.number, ana.status }, { 1, "playing" })
  reported_once(sim, "gametypes/broken/broken.server.lua:1: this gametype is unfinished")
end)

test("only an admin starts the next match from chat", function(sim)
  local ana, bo = sim:join("Ana", { admin = true }), sim:join("Bo")
  bo:command("/next_match yard")
  sim:run(0.3)
  expect(match.number, 1)
  ana:command("/next_match yard tdm")
  sim:run(0.3)
  expect({ match.number, match.map, match.gametype }, { 2, "yard", "tdm" })
end)
