-- The UI that every game has: chat.

local SHOWN_LINES, SHOWN_WHILE_TYPING, FADE_SECONDS = 8, 14, 12

client_state("typing", t.bool, false)
client_state("draft", t.string, "")

---@param draft string
---@return fun()
local function start_typing(draft)
  return function()
    client["engine_ui.draft"] = draft
    client["engine_ui.typing"] = true
  end
end

local function stop_typing()
  client["engine_ui.typing"] = false
end

action("chat", { key = "enter", onPress = start_typing("") })
action("command", { key = "slash", onPress = start_typing("/") })

---@param line ChatLine
---@param stays boolean
---@return Element
local function chat_line(line, stays)
  return Text {
    key = line.number,
    fade = not stays and FADE_SECONDS or nil,
    padding = { 3, 8 },
    radius = 6,
    background = "#10162ab0",
    colour = line.speaker and "#ffffff" or "#ffe39a",
    line.speaker and Text { line.speaker, ": ", bold = true, colour = "#9fd4ff" },
    line.text,
  }
end

mount(function()
  local lines, typing = chat_lines(), client["engine_ui.typing"]
  local shown = {}
  for position = math.max(1, #lines + 1 - (typing and SHOWN_WHILE_TYPING or SHOWN_LINES)), #lines do
    shown[#shown + 1] = chat_line(lines[position], typing)
  end
  return Box {
    anchor = "bottom_left",
    width = "min(420px, 60vw)",
    align = "start",
    gap = 3,
    size = 15,
    shown,
    typing and Input {
      key = "line",
      width = "100%",
      value = client["engine_ui.draft"],
      placeholder = "Say something, or /help",
      maxLength = 200,
      focus = true,
      onCancel = stop_typing,
      onSubmit = function(text)
        send_chat(text)
        stop_typing()
      end,
    },
  }
end)
