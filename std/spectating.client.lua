-- What a dead player is offered: somebody to watch.

client_state("shows_spectating", t.bool, true)

action("watch_previous", { scheme = "spectating", key = "left", pad = "left", request = "engine.spectate step=-1" })
action("watch_next", { scheme = "spectating", key = "right", pad = "right", request = "engine.spectate step=1" })
action("stop_watching", { scheme = "spectating", key = "down", pad = "down", request = "engine.spectate step=0" })

---@param text string
---@param name string
---@param step integer
---@return Element
local function choice(text, name, step)
  local key = prompt("spectating." .. name)
  return Button {
    key ~= "" and Text { key, "  ", colour = "#9fd4ff" },
    text,
    padding = { 6, 12 },
    size = 14,
    background = "#2b3555",
    onClick = function()
      request("engine.spectate", { step = step })
    end,
  }
end

mount(function()
  local target, may_choose = me["engine.spectated"](me), scheme_is_on("spectating")
  if not (target or may_choose) or not client["engine_ui.shows_spectating"] then
    return nil
  end
  local is_touch = device() == "touch"
  return Box {
    anchor = is_touch and "center" or "bottom",
    y = is_touch and 80 or -36,
    align = "center",
    gap = 6,
    padding = { 8, 12 },
    radius = 10,
    background = "#10162ad9",
    target and Text { "Watching ", Text { target.name, bold = true } },
    may_choose and Box {
      direction = "row",
      gap = 6,
      target and { choice("Previous", "watch_previous", -1), choice("Stop", "stop_watching", 0) },
      choice(target and "Next" or "Spectate", "watch_next", 1),
    },
  }
end)
