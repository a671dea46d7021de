local badge = require("modules/ui/badge.client")
assert(badge == require("modules/ui/badge.client") and loads == nil)

client_state("count", t.int { max = 3 }, 0)
client_state("volume", t.number, 1, { saved = true })
client_state("tracing", t.bool, false)
client_state("typed", t.string, "")

request("ask", { text = "at load" })

local function trace(name)
  on(name, function(e)
    if client.tracing then
      print(name, e.player or (e.items and `in round {match.round}`) or "")
    end
  end)
end

on("prize", error)
for _, name in { "frame", "prize", "left", "joined" } do
  trace(name)
end

local function dialog(close)
  return Box {
    `Spend {me.coins}?`,
    Button {
      "Yes",
      onClick = function()
        close { sure = true }
      end,
    },
  }
end

mount(function()
  print("drawn")
  return Box {
    Text { "Round ", match.round, Text " of 3" },
    `{#players} here`,
    client.count > 0 and Text { text = `clicked {client.count}` },
    Bar { value = me.health, max = me.max_health },
    Image "assets/coin.png",
    { Button {
      "Count",
      onClick = function()
        client.count += 1
      end,
    }, false, { 2.5 } },
    Button { "Locked", disabled = true, onClick = error },
    Box {
      "Shop",
      onClick = function()
        local answer = open(dialog)
        request("ask", { text = `sure: {answer and answer.sure}` })
      end,
    },
    Input {
      placeholder = "Name",
      value = client.typed,
      onSubmit = function(text)
        client.typed = text
      end,
    },
  }
end)

action("wave", { key = "Q", pad = "x", request = "ask text=waved" })
action("hold", {
  key = "mouse1",
  onPress = function()
    client.count = 1
  end,
  onRelease = function()
    client.count = 2
  end,
})

local toast
local deeds = {
  trace = function()
    client.tracing = true
  end,
  fail_halfway = function()
    client.count = 2
    request("ask", { text = "never" })
    mount(function()
      return "never"
    end)
    error("halfway")
  end,
  toast = function()
    toast = mount(function()
      return `at {math.floor(now())}`
    end)
    after(2, function()
      toast:remove()
    end)
  end,
  write_in_ui = function()
    mount(function()
      client.count = 1
    end)
  end,
  huge_ui = function()
    local element = Text "x"
    for _ = 1, 40 do
      element = Box { element, element }
    end
  end,
  loop = function()
    while true do
    end
  end,
  write_server = function()
    match.round = 2
  end,
  write_event = function(e)
    e.deed = "other"
  end,
  yield = function()
    coroutine.yield()
  end,
  wait = function()
    wait(1)
  end,
  listen_late = function()
    on("prize", print)
  end,
  bad_payload = function()
    request("ask", { text = "x", number = 6 })
  end,
  bad_request = function()
    request("prize")
  end,
  bad_property = function()
    Box { onclick = print }
  end,
  outside_image = function()
    Image "https://example.com/pixel.png"
  end,
  require_server = function()
    require("main.server")
  end,
  spam = function()
    for _ = 1, 20000 do
      request("ask", { text = ("x"):rep(100) })
    end
  end,
}

on("try", function(e)
  deeds[e.deed](e)
end)
