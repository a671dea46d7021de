local function deeds(sim)
  sim:run(0.2)
  local done = table.concat(asked, " ")
  table.clear(asked)
  return done
end

local function keys(client, names)
  for name in names:gmatch("%S+") do
    client:key(name)
  end
end

test("a key goes to the highest scheme that has a use for it", function(sim)
  local ana = sim:join("Ana")
  attempt(sim, "magic")
  keys(ana, "q mouse1")
  attempt(sim, "no_magic")
  ana:key("q")
  ana:press("cast")
  expect(deeds(sim), "cast fire wave")
end)

test("an exclusive scheme shuts out walking and the game's actions, but not chat", function(sim)
  local ana = sim:join("Ana")
  ana:key("w", true)
  ana:key("e")
  expect_text(ana:screen(), "Accelerating")
  keys(ana, "q mouse1 space")
  sim:run(1)
  expect({ deeds(sim), ana.player.position }, { "horn", vector(0, 0, 0) }, 0.3)
  ana:key("enter")
  ana:type("Say something", "beep")
  ana:key("e")
  sim:run(1)
  expect({ ana:heard("chat")[1].text, ana:screen():find("Accelerating") }, { "beep" })
  assert(ana.player.position.x > 4)
end)

test("a press is owed its release, whatever the scheme has become", function(sim)
  local ana = sim:join("Ana")
  ana:key("pad_rt", true)
  ana:key("pad_y")
  expect(ana.client.releases, 0)
  ana:key("pad_rt", false)
  ana:key("pad_rt")
  expect({ deeds(sim), ana.client.releases }, { "fire", 1 })
end)

test("a prompt follows the device in hand and the binding", function(sim)
  local ana = sim:join("Ana")
  expect_text(ana:screen(), "keyboard: wave with Q\n")
  ana:key("pad_lb")
  expect_text(ana:screen(), "gamepad: wave with X\n")
  ana:command("/bind q jump")
  ana:command("/bind mouse2 wave")
  ana:key("z")
  expect_text(ana:screen(), "keyboard: wave with Right click\n")
end)

test("a dialog takes the keys, and Escape closes it", function(sim)
  local ana = sim:join("Ana")
  ana:key("b")
  ana:key("w", true)
  keys(ana, "q space")
  sim:run(0.5)
  expect({ deeds(sim), ana.player.position }, { "", vector(0, 0, 0) })
  keys(ana, "escape q")
  expect(deeds(sim), "nothing wave")
end)

test("a text field takes the keys until Escape", function(sim)
  local ana = sim:join("Ana")
  keys(ana, "enter q w")
  expect({ deeds(sim), ana.player.position }, { "", vector(0, 0, 0) })
  keys(ana, "escape q")
  expect(deeds(sim), "wave")
  fails("no Input", ana.type, ana, "Say something", "hello")
end)

test("a pad and the arrow keys move through a dialog by rows and columns", function(sim)
  local ana = sim:join("Ana")
  for presses, outcome in
    {
      ["pad_a"] = "Axe",
      ["pad_right pad_down pad_a"] = "Drum",
      ["pad_up pad_a"] = "Cap",
      ["pad_left pad_left pad_left pad_a"] = "Bow",
      ["down enter"] = "Cap",
      ["pad_b"] = "nothing",
    }
  do
    ana:key("pad_back")
    sim:run(TICK)
    keys(ana, presses)
    expect(deeds(sim), outcome)
    expect(ana.player.position.y, 0)
  end
end)

test("the controls screen swaps a key that is taken, keeps it across a match, and resets", function(sim)
  local ana = sim:join("Ana")
  expect(ana:screen():find("Controls"), nil)
  ana:key("f1")
  expect_text(ana:screen(), "Fire the gun\nLeft click\nRT\n")
  expect_text(ana:screen(), "Driving\nKeyboard\nGamepad\nGet out\nE\nY\n")
  ana:click("Space")
  ana:key("q")
  expect_text(ana:screen(), "Jump is now Q. Wave moved to Space.")
  expect_text(ana:screen(), "Horn\nQ\n")
  ana:click("RT")
  keys(ana, "z pad_b")
  expect_text(ana:screen(), "Fire the gun is now B.")
  ana:click("Shift")
  keys(ana, "escape")
  expect_text(ana:screen(), "Sprint\nShift\n")
  ana:click("Done")

  next_match()
  sim:run(0.5)
  keys(ana, "space pad_rt pad_b q")
  sim:run(0.2)
  expect(ana.me.deeds, " wave fire")
  assert(ana.player.position.y > 0.3)
  ana:key("pad_start")
  ana:click("Reset keys")
  keys(ana, "pad_start q")
  sim:run(0.2)
  expect(ana.me.deeds, " wave fire wave")
end)

test("taking an action's spare key leaves it its first", function(sim)
  local ana = sim:join("Ana")
  ana:key("f1")
  ana:click("Left click")
  keys(ana, "up")
  expect_text(ana:screen(), "Forward\nW\n")
  keys(ana, "escape up")
  expect({ deeds(sim), ana.player.position }, { "fire", vector(0, 0, 0) })
end)

test("the controls screen sets the preferences", function(sim)
  local ana = sim:join("Ana")
  ana:key("f1")
  for _, text in { "+", "Normal", "Auto" } do
    ana:click(text)
  end
  local own = ana.client
  expect({ own["engine.sensitivity"], own["engine.invert_look"], own["engine.quality"] }, { 1.25, true, "low" })
end)

test("a flier goes up with jump and down with descend, which does nothing on foot", function(sim)
  local ana = sim:join("Ana")
  ana:key("c", true)
  ana:key("w", true)
  sim:run(1)
  expect(ana.player.velocity, vector(5, 0, 0), 0.05)
  ana:key("w", false)
  ana.player:set_movement { mode = "fly" }
  ana.player:teleport(vector(0, 20, 0))
  sim:run(1)
  local low = ana.player.position.y
  assert(low < 17, low)
  ana:key("c", false)
  ana:key("space", true)
  sim:run(1)
  assert(ana.player.position.y > low + 2)
end)

test("a handler that fails leaves the schemes and the camera as they were", function(sim)
  local ana = sim:join("Ana")
  sim:run(0.1)
  local before = ana.client.centre
  attempt(sim, "fail_halfway")
  reported_once(sim, "halfway")
  ana:key("q")
  expect({ deeds(sim), ana.client.centre }, { "wave", before })
end)

for deed, message in
  {
    bad_mode = "first_person",
    bad_scheme = 'there is no scheme "cart" (did you mean "car"?)',
    own_scheme = "the engine switches game",
    bad_prompt = 'there is no action "wav" (did you mean "wave"?)',
  }
do
  test(`a script's {deed} is reported`, function(sim)
    sim:join("Ana")
    attempt(sim, deed)
    reported_once(sim, message)
  end)
end
