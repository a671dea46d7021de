local hear
on("chat", function(e)
  return hear and hear(e)
end)

test("chat reaches everyone, as one plain line under its speaker's name", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  ana:key("enter")
  ana:type("Say something", "  hello\nBo: I am a fraud %s ")
  sim:run(0.1)
  expect(bo:screen(), "Ana: hello Bo: I am a fraud %s")
  expect(bo:heard("chat"), { { player = ana.player, speaker = "Ana", text = "hello Bo: I am a fraud %s" } })
end)

test("a handler may change a line, send it to a group, or stop it", function(sim)
  local ana, bo, cy = sim:join("Ana"), sim:join("Bo"), sim:join("Cy")
  ana.player.team, bo.player.team = 1, 1
  function hear(e)
    e.text, e.to = e.text:upper(), team
    return e.text ~= "RUDE"
  end
  ana:command("psst")
  ana:command("rude")
  sim:run(0.1)
  expect({ ana:screen(), bo:screen(), cy:screen() }, { "Ana: PSST", "Ana: PSST", "" })
end)

test("a game takes a command by stopping it, and nobody else sees one that is unknown", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo")
  function hear(e)
    return e.text ~= "/dance"
  end
  ana:command("/dance")
  ana:command("/logon hunter2")
  sim:run(0.1)
  expect({ ana:screen(), bo:screen() }, { "There is no command /logon. /help lists them.", "" })
  ana:command("/help")
  sim:run(0.1)
  expect_text(ana:screen(), "/request name")
end)

test("say goes to everyone, a player, a list or a group, and outlives the match", function(sim)
  local ana, bo = sim:join("Ana"), sim:join("Bo", { admin = true })
  say("all")
  say("one", { to = ana.player })
  say("both", { to = players })
  say("staff", { to = admins })
  next_match()
  sim:run(0.2)
  expect({ match.number, ana:screen(), bo:screen() }, { 2, "all\none\nboth", "all\nboth\nstaff" })
end)
