local abilities = kit("abilities")

client_state("seen", t.string, "")
client_state("state", t.int, 0)
local latest

local function note(word)
  client.seen = client.seen .. word .. " "
end

define_visual("tether", {
  start = function(fx)
    latest = fx
    fx:ring()
    note(if fx.predicted then "predicted" else "start")
  end,
  frame = function(fx)
    client.state = fx.state or 0
  end,
  tugged = function(_, payload)
    note(`tugged{payload.force}`)
  end,
  twanged = function()
    note("twanged")
  end,
  cancel = function(fx)
    note(if fx.cut_short then "cut" else "end")
  end,
})

action("tug", {
  key = "t",
  onPress = function()
    latest:send("tug", { force = 4 })
  end,
})

local looks = {}
for _, layout in { "hotbar", "moba", "touch", "pips", "corner", "radial" } do
  for position, style in { "modern", "fantasy", "sci_fi", "pixel", "minimal" } do
    table.insert(
      looks,
      { layout = layout, style = style, status_look = ({ "icons", "bars", "dots" })[position % 3 + 1] }
    )
  end
end
action("restyle", {
  key = "r",
  onPress = function()
    abilities.style(table.remove(looks))
  end,
})
