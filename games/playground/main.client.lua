local SHOWN_TIMES = 5

client_state("tenths", t.optional(t.int), nil)

action("dash", { key = "q", pad = "x", touch = "Dash", request = "dash" })
action("throw", { key = "e", pad = "rt", touch = "Throw", request = "throw" })

on("frame", function()
  client.tenths = me.started_at and math.floor(math.max(now() - me.started_at, 0) * 10)
end)

local function Panel(properties)
  properties.background, properties.padding, properties.radius = "#10162ad9", { 8, 14 }, 10
  return Box(properties)
end

mount(function()
  return Panel {
    anchor = "top",
    if me.move == "rope"
      then "Jump to let go"
      elseif client.tenths then Text { string.format("%.1f", client.tenths / 10), size = 28, bold = true }
      else "Race up the ramp to the flag",
  }
end)

mount(function()
  local ranked = {}
  for _, player in players do
    ranked[#ranked + 1] = player.best and player
  end
  table.sort(ranked, function(a, b)
    return a.best < b.best
  end)
  local rows = {}
  for place = 1, math.min(#ranked, SHOWN_TIMES) do
    rows[place] = Text(`{string.format("%.1f", ranked[place].best)}  {ranked[place].name}`)
  end
  return #rows > 0 and Panel { anchor = "top_right", Text { "Best times", bold = true }, rows }
end)
