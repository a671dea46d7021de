-- The ability bar, in six layouts. It uses only what any game's UI can.

local abilities = kit("abilities")
local styles = require("std/abilities/styles.client")

local POOL_COLOURS = { health = "#2f9e50", stamina = "#b8860f", mana = "#2f6fe0" }
local LOCKS = { stunned = "star", silenced = "mute", rooted = "root" }
local FLASH_SECONDS = 0.2
local CLEARANCES = { touch = { bottom_left = 130, bottom_right = 96 }, desk = { bottom_right = 40 } }

---@class BarParts
---@field target Player
---@field slots Slot[]
---@field style AbilityStyle
---@field scale number
---@field compact boolean?

---@param bar BarParts
---@param slot Slot
---@param side number In pixels, before the bar's scale.
---@param radius number?
---@return Element
local function slot_of(bar, slot, side, radius)
  local style, definition, lock = bar.style, slot.definition, LOCKS[slot.obstacle]
  side = side * bar.scale
  local is_mine, is_small = bar.target == me, side < 34
  local key = is_mine and not is_small and slot.slot <= 8 and device() ~= "touch" and prompt("ability" .. slot.slot)
    or ""
  local is_fresh = slot.recharge > 0 and slot.recharge_length - slot.recharge < FLASH_SECONDS
  local share = slot.charges == 0 and slot.recharge / slot.recharge_length or slot.cooldown > 0 and 1 or 0
  local is_dim = lock or not slot.affordable
  local inset = (radius or style.radius) > 20 and side * 0.1 or 0
  return Box {
    key = slot.slot,
    width = side,
    height = side,
    align = "center",
    justify = "center",
    radius = radius or style.radius,
    background = is_fresh and definition.colour or not slot.affordable and "#4a1720e6" or style.slot,
    border = is_fresh and "white" or style.edge or definition.colour,
    glow = (is_fresh or style.glows and not slot.obstacle) and definition.colour or nil,
    sweep = share > 0 and math.min(share, 1) or nil,
    tooltip = styles.label(definition) .. (definition.description and ": " .. definition.description or ""),
    onClick = is_mine and function()
      abilities.cast(slot.slot)
    end or nil,
    styles.icon(definition, side * 0.54, is_fresh and "white" or is_dim and "#8a8fa3" or nil),
    lock and Icon { name = lock, anchor = "center", size = side * 0.44, colour = "#ff8585" },
    slot.cooldown > 0
      and not lock
      and not is_small
      and Text { styles.countdown(slot.cooldown), anchor = "center", size = side * 0.32, bold = true },
    key ~= ""
      and Text { key, anchor = "top_left", x = 2 + inset, y = inset - 1, size = 11, bold = true, colour = style.ink },
    definition.charges > 1 and not is_small and Text {
      slot.charges,
      anchor = "bottom_right",
      x = -2 - inset,
      y = 1 - inset,
      size = 12,
      bold = true,
      colour = "#ffe39a",
    },
  }
end

---@param bar BarParts
---@param side number
---@param radius number?
---@return Element[]
local function all_slots(bar, side, radius)
  local elements = {}
  for position, slot in bar.slots do
    elements[position] = slot_of(bar, slot, side, radius)
  end
  return elements
end

---@param bar BarParts
---@param name string
---@param value number
---@param most number
---@param is_thin boolean?
---@return Element
local function gauge(bar, name, value, most, is_thin)
  return Bar {
    value = value,
    max = most,
    grow = 1,
    padding = { 0, 6 },
    radius = math.min(bar.style.radius, 7),
    colour = POOL_COLOURS[name] or "#8a5cd6",
    size = 11 * bar.scale,
    not is_thin and Text { name:upper(), " ", math.floor(value + 1e-6), "/", math.floor(most) },
  }
end

---Health, and each pool that the loadout draws on. A bar is as wide as its label needs.
---@param bar BarParts
---@param is_thin boolean?
---@return Element[]
local function gauges(bar, is_thin)
  local target, names = bar.target, {}
  for _, slot in bar.slots do
    for name in slot.definition.cost do
      names[#names + 1] = not table.find(names, name) and name or nil
    end
  end
  table.sort(names)
  local elements = { gauge(bar, "health", math.ceil(target.health or 0), target.max_health or 1, is_thin) }
  for _, name in names do
    elements[#elements + 1] = gauge(
      bar,
      name,
      styles.ask(target, "resource", name) or 0,
      styles.ask(target, "max_resource", name) or 1,
      is_thin
    )
  end
  return bar.compact and {} or elements
end

---@param bar BarParts
---@param properties table
---@return Element
local function panel(bar, properties)
  properties.padding, properties.radius, properties.background = 6, bar.style.radius, bar.style.panel
  return Box(properties)
end

---@param elements Element[]
---@param gap number
---@return Element
local function row(elements, gap)
  return Box { direction = "row", wrap = true, justify = "center", gap = gap, elements }
end

---@type table<string, { anchor: string, draw: fun(bar: BarParts): Element }>
local LAYOUTS = {
  hotbar = {
    anchor = "bottom",
    draw = function(bar)
      return panel(bar, { gap = 5, row(gauges(bar), 4), row(all_slots(bar, 50), 5) })
    end,
  },
  moba = {
    anchor = "bottom",
    draw = function(bar)
      return panel(bar, {
        gap = 3,
        row(all_slots(bar, device() == "touch" and 50 or 60), 6),
        Box { gap = 2, margin = { 3, 0, 0 }, gauges(bar) },
      })
    end,
  },
  touch = {
    anchor = "bottom_right",
    draw = function(bar)
      local columns = math.min(#bar.slots, #bar.slots > 6 and 4 or 3)
      return Box {
        gap = 6,
        width = math.max(columns * (56 * bar.scale + 6) - 6, 124),
        Box { gap = 2, gauges(bar) },
        Box {
          direction = "row",
          wrap = true,
          justify = "end",
          gap = 6,
          all_slots(bar, 56, bar.style.radius > 0 and 99 or 0),
        },
      }
    end,
  },
  pips = {
    anchor = "bottom",
    draw = function(bar)
      return Box { gap = 4, row(all_slots(bar, 28, bar.style.radius > 0 and 99 or 0), 5), row(gauges(bar, true), 3) }
    end,
  },
  corner = {
    anchor = "bottom_right",
    draw = function(bar)
      local width = math.max(math.min(#bar.slots, 3) * (44 * bar.scale + 4) + 8, 140)
      return panel(bar, { gap = 4, width = width, row(all_slots(bar, 44), 4), Box { gap = 2, gauges(bar) } })
    end,
  },
  radial = {
    anchor = "bottom",
    draw = function(bar)
      local reach = math.max(52, #bar.slots * 7.5) * bar.scale
      local wheel = {
        width = 2 * reach + 42 * bar.scale,
        height = 2 * reach + 42 * bar.scale,
        radius = 999,
        background = bar.style.panel,
      }
      for position, slot in all_slots(bar, 40, bar.style.radius > 0 and 99 or 0) do
        local angle = 2 * math.pi * (position - 1) / #bar.slots
        wheel[position] = Box { anchor = "center", x = reach * math.sin(angle), y = -reach * math.cos(angle), slot }
      end
      wheel[#wheel + 1] = Box { anchor = "center", width = 50 * bar.scale, gap = 2, gauges(bar, true) }
      return Box(wheel)
    end,
  },
}

---@param bar BarParts
---@return Element?
local function cast_bar(bar)
  local cast = abilities.casting(bar.target)
  return cast
    and cast.definition
    and Bar {
      value = cast.phase == "channel" and 1 - cast.progress or cast.progress,
      width = 170 * bar.scale,
      radius = math.min(bar.style.radius, 7),
      colour = "#7a5cd6",
      size = 13 * bar.scale,
      Text { styles.label(cast.definition), " ", styles.countdown(cast.remaining) },
    }
end

---@param asked string?
---@return string
local function choose_layout(asked)
  local name = asked or client["abilities.layout"] or "auto"
  if name == "auto" and device() == "touch" then
    name = client["abilities.touch_layout"] or "touch"
  end
  return name == "auto" and "hotbar" or name
end

---`placed` puts it where its layout belongs on the screen; `above` is shown over it.
---@param options { target: Player?, layout: string?, style: string?, scale: number?, compact: boolean?, placed: boolean?, above: Element? }
---@return Element
return function(options)
  local name, target = choose_layout(options.layout), options.target or me
  local layout = LAYOUTS[name] or error("there is no layout " .. name, 2)
  local bar = {
    target = target,
    slots = abilities.slots(target),
    style = styles.named(options.style),
    scale = options.scale or client["abilities.scale"] or 1,
    compact = options.compact or client["abilities.compact"],
  }
  local anchor = options.placed and (client["abilities.anchor"] or layout.anchor) or nil
  local is_touch = device() == "touch"
  local column = Box {
    gap = 5,
    align = anchor and anchor:find("right") and "end" or "center",
    font = bar.style.font,
    options.above,
    cast_bar(bar),
    #bar.slots > 0 and layout.draw(bar),
  }
  -- It keeps clear of the page's own buttons. Along the bottom of a touch screen, that is between them if the screen
  -- is wide, and otherwise above them.
  if is_touch and anchor == "bottom" then
    return Box {
      anchor = anchor,
      Box { direction = "row", Box { width = "clamp(0px, (100vw - 700px) * 100, 110px)" }, column },
      Box { height = "clamp(0px, (701px - 100vw) * 130, 130px)" },
    }
  end
  return Box { anchor = anchor, y = -(CLEARANCES[is_touch and "touch" or "desk"][anchor] or 0), column }
end
