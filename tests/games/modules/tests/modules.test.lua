local journal = require("journal.server")

test("main loads first, then modules by name, each after what it needs and with globals of its own", function()
  expect(journal.take(), "main loads, beta loads, alpha loads")
  expect(leaked_from_alpha, nil)
end)

test("handlers run by priority, then in the order their modules loaded, and those after last", function(sim)
  journal.take()
  emit("ping")
  expect(journal.take(), "ranks, first, main, alpha, beta, after")
  next_match { gametype = "tdm" }
  sim:run(TICK)
  emit("ping")
  sim:run(TICK)
  expect_text(logged(sim), "ranks, first, tdm, main, alpha, beta, after")
end)

on("ping", function()
  if match.gametype then
    print(journal.take())
  end
end, { after = true })

test("a required file runs once, with main's globals, and everyone gets its one value", function()
  expect(required_times, 1)
  assert(require("journal.server") == journal)
  expect(require("modules/ranks/ranks.shared").top, "General")
end)

test("require refuses a client file, a missing one, and a path that is not plain", function()
  fails("is a client file", require, "modules/ranks/ranks.client")
  fails('there is no file journl.server (did you mean "journal.server"?)', require, "journl.server")
  for _, path in
    {
      "journal",
      "journal.server.lua",
      "../rules/main.server",
      "/journal.server",
      "Journal.server",
      "a//b.server",
      "config",
      "",
    }
  do
    fails("is not a script's path", require, path)
  end
  fails("expected a string", require, {})
end)

test("a module's client and shared files reach clients, and no server file or other gametype's does", function(sim)
  local ana = sim:join("Ana", { record = true })
  emit("ranks.promoted")
  sim:run(TICK)
  expect({ ana:screen(), ana.client.promotions }, { "General = General", 1 })
  expect(
    { ana:received("mount("), ana:received("journal"), ana:received("First to"), ana:received("test(") },
    { true, false, false, false }
  )
end)
