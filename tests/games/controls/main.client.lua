local ray = t.record { from = t.vector, direction = t.vector }
local nowhere = { from = vector(0, 0, 0), direction = vector(0, 0, 0) }

client_state("centre", ray, nowhere)
client_state("pointed", ray, nowhere)
client_state("releases", t.int, 0)

local function asking(deed)
  return function()
    request("act", { deed = deed })
  end
end

action("wave", { key = "q", pad = "x", touch = true, request = "act deed=wave" })
action("fire", {
  label = "Fire the gun",
  key = "mouse1",
  pad = "rt",
  touch = "Fire",
  onPress = asking("fire"),
  onRelease = function()
    client.releases += 1
  end,
})

scheme("car", { label = "Driving", exclusive = true })
action("use", {
  key = "e",
  pad = "y",
  touch = "Drive",
  onPress = function()
    set_scheme("car", true)
  end,
})
action("get_out", {
  scheme = "car",
  key = "e",
  pad = "y",
  touch = true,
  onPress = function()
    set_scheme("car", false)
  end,
})
action("throttle", { scheme = "car", key = "w", pad = "rt", touch = true })
action("horn", { scheme = "car", key = "q", request = "act deed=horn" })
action("cast", { scheme = "magic", key = "q", request = "act deed=cast" })

local function shop(close)
  local function Item(name)
    return Button {
      name,
      onClick = function()
        close(name)
      end,
    }
  end
  return Box {
    "For sale",
    Box { direction = "row", gap = 8, Item("Axe"), Item("Bow") },
    Box { direction = "row", gap = 8, Item("Cap"), Item("Drum") },
  }
end

action("shop", {
  key = "b",
  pad = "back",
  onPress = function()
    request("act", { deed = open(shop) or "nothing" })
  end,
})

on("frame", function()
  client.centre, client.pointed = camera_ray(), pointer_ray()
end)

local function Reading(name, value)
  return Text { string.format("%s %.2f %.2f %.2f", name, value.x, value.y, value.z), size = 11 }
end

mount(function()
  return Box {
    `{device()}: wave with {prompt("wave")}`,
    is_held("throttle") and "Accelerating",
    Text { "Did", me.deeds, size = 11 },
    Button { "Ping", onClick = asking("ping") },
  }
end)

mount(function()
  return Box {
    anchor = "top_right",
    Reading("body", me.truth),
    Reading("aim", me.aim),
    Reading("eye", client.centre.from),
    Reading("view", client.centre.direction),
    Reading("pointer", client.pointed.direction),
  }
end)

local deeds = {
  magic = { set_scheme, "magic", true },
  no_magic = { set_scheme, "magic", false },
  first = { camera, { mode = "first_person" } },
  shoulder = { camera, { mode = "third_person", shoulder = 0.7 } },
  top = { camera, { mode = "top_down", distance = 30 } },
  look_up = { camera, { pitch = 40 } },
  face_south = { camera, { yaw = 180, pitch = -10 } },
  turn_east = { camera, { yaw = 90 } },
  tumble = {
    every,
    0.05,
    function()
      camera { yaw = math.random(360), pitch = math.random(-90, 90), distance = math.random(1, 30) }
    end,
  },
  bad_mode = { camera, { mode = "first" } },
  bad_scheme = { set_scheme, "cart", true },
  own_scheme = { set_scheme, "game", false },
  bad_prompt = { prompt, "wav" },
  fail_halfway = {
    function()
      set_scheme("car", true)
      camera { mode = "top_down" }
      error("halfway")
    end,
  },
}

on("attempt", function(e)
  deeds[e.deed][1](table.unpack(deeds[e.deed], 2))
end)
