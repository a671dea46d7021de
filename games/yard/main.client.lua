local abilities = kit("abilities")
local ability_bar = require("std/abilities/bar.client")

local LAYOUTS = { "hotbar", "moba", "touch", "pips", "corner", "radial" }
local STYLES = { "modern", "fantasy", "sci_fi", "pixel", "minimal" }
local LOOKS = { "icons", "bars", "dots" }

client_state("style", t.string, "modern")

local function choices(names, pick)
  local buttons = {}
  for _, name in names do
    table.insert(
      buttons,
      Button {
        (name:gsub("_", "-")),
        size = 13,
        padding = { 4, 10 },
        background = "#2b3555",
        onClick = function()
          pick(name)
        end,
      }
    )
  end
  return Box { direction = "row", wrap = true, gap = 6, buttons }
end

local function show_wall()
  open(function(close)
    local bars = {}
    for _, layout in LAYOUTS do
      table.insert(
        bars,
        Box {
          align = "center",
          gap = 6,
          padding = 8,
          radius = 8,
          background = "#5f8466",
          ability_bar { layout = layout, style = client.style, scale = 0.8 },
          Button {
            `Use {layout}`,
            size = 13,
            padding = { 4, 10 },
            onClick = function()
              abilities.style { layout = layout, style = client.style }
              close()
            end,
          },
        }
      )
    end
    return Box {
      scroll = true,
      choices(STYLES, function(name)
        client.style = name
      end),
      Box { direction = "row", wrap = true, align = "start", gap = 8, bars },
      "Status icons",
      choices(LOOKS, function(name)
        abilities.style { status_look = name }
      end),
      Button { "Close", onClick = close },
    }
  end)
end

action("styles", { label = "Bar styles", key = "g", pad = "back", onPress = show_wall })

mount(function()
  local labels = {}
  for _, pad in nearby(me.position, 9, { kind = "pad" }) do
    table.insert(labels, Text { pad.label, over = pad, size = 13, bold = true })
  end
  return { labels, Button { "Bar styles", anchor = "top_right", background = "#10162ad9", onClick = show_wall } }
end)
