local SECRET = "hunter2-hunter2"

local function answer(sim, who, line)
  who:command(line)
  sim:run(0.3)
  local said = who:heard("chat")
  return said[#said].text
end

test("a setting has its configured value from the line that declares it", function()
  expect(limit_as_declared, 30)
end)

test("/set is for those whom set_by picks, is checked, and shows the help", function(sim)
  local ana, bo = sim:join("Ana", { admin = true }), sim:join("Bo")
  expect(answer(sim, bo, "/set score_limit 5"), "You may not change score_limit")
  expect(answer(sim, ana, "/set score_limit 1000"), "score_limit: expected a whole number from 1 to 999, got 1000")
  expect(answer(sim, bo, "/set score_limit"), "score_limit = 30 (Points that win)")
  expect(answer(sim, ana, "/set main.score_limit 12"), "score_limit = 12 (Points that win)")
  expect(bo.server.score_limit, 12)
  expect_text(answer(sim, bo, "/set votes 1"), "There is no setting")
  expect_text(answer(sim, ana, "/set history a"), "There is no setting")
  bo.player.team = 1
  expect(answer(sim, bo, "/set votes 1"), "votes = 1")
  expect_text(answer(sim, ana, "/set hostname Ana's place"), 'hostname = "Ana\'s place"')
end)

test("a setting that was changed keeps its value from match to match", function(sim)
  local ana = sim:join("Ana", { admin = true })
  server.score_limit = 9
  next_match { gametype = "tdm" }
  sim:run(0.2)
  answer(sim, ana, "/set frag_limit 11")
  next_match()
  sim:run(0.2)
  expect({ ana.server.score_limit, ana.server.frag_limit }, { 9, 11 })
end)

event("blunder", t.record {})
on("blunder", function()
  print("connecting to", server.stats_db)
  say(`oops {server.stats_db}`)
  wait(0)
  server.score_limit = server.stats_db
end)
on_request("pry", t.record {}, function()
  refuse(server.stats_db)
end)

test("a secret appears in no packet, log or error, and only the configuration sets it", function(sim)
  local ana = sim:join("Ana", { admin = true, record = true })
  expect_text(server.stats_db, SECRET)
  emit("blunder")
  ana:request("pry")
  answer(sim, ana, "/set")
  answer(sim, ana, "/set stats_db")
  answer(sim, ana, "/set stats_db mine")
  ana.player:kick(server.stats_db)
  sim:run(0.1)
  local said = reported_once(sim, "server.score_limit") .. logged(sim)
  expect_text(said, "connecting to\t[secret]")
  expect({ said:find("hunter2"), ana:received("hunter2"), ana:received("oops [secret]") }, { nil, false, true })
  fails("set by the server's configuration alone", function()
    server.stats_db = "other"
  end)
end)
