-- The parts of the language's library that are written in Lua. This runs before any other script, on both sides.

local pcall, error, type, resume, create = pcall, error, type, coroutine.resume, coroutine.create

-- Built on pcall, so that the handler runs under the time budget, after the stack has unwound.
---@param body function
---@param handler fun(problem: any): any
---@param ... any
---@return boolean, any ...
function xpcall(body, handler, ...)
  local function settle(ok, ...)
    if ok then
      return true, ...
    end
    local _, answer = pcall(handler, (...))
    return false, answer
  end
  return settle(pcall(body, ...))
end

---@param ok boolean
---@param ... any
---@return any ...
local function results_or_error(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

---@param body function
---@return function
function coroutine.wrap(body)
  local thread = create(body)
  return function(...)
    return results_or_error(resume(thread, ...))
  end
end

unpack = table.unpack

---@param name string
---@param value any
---@param expected string
local function need(name, value, expected)
  if type(value) ~= expected then
    error(name .. ": expected a " .. expected .. ", got " .. type(value), 3)
  end
end

---@param value number
---@param least number
---@param most number
---@return number
function math.clamp(value, least, most)
  if type(value) ~= "number" or type(least) ~= "number" or type(most) ~= "number" then
    error("math.clamp: expected three numbers", 2)
  elseif least > most then
    error("math.clamp: min is above max", 2)
  end
  return value < least and least or value > most and most or value
end

---Halves round away from zero.
---@param value number
---@return integer
function math.round(value)
  need("math.round", value, "number")
  local whole = value < 0 and math.ceil(value) or math.floor(value)
  return math.abs(value - whole) >= 0.5 and whole + (value < 0 and -1 or 1) or whole
end

---@param value number
---@return integer
function math.sign(value)
  need("math.sign", value, "number")
  return value > 0 and 1 or value < 0 and -1 or 0
end

---@param from number
---@param to number
---@param share number
---@return number
function math.lerp(from, to, share)
  if type(from) ~= "number" or type(to) ~= "number" or type(share) ~= "number" then
    error("math.lerp: expected three numbers", 2)
  end
  return share == 1 and to or from + (to - from) * share
end

---@generic T
---@param list T[]
---@param wanted T
---@param first integer?
---@return integer?
function table.find(list, wanted, first)
  need("table.find", list, "table")
  for position = first or 1, #list do
    if list[position] == wanted then
      return position
    end
  end
  return nil
end

---@param entries table
---@return number largest Of its keys that are numbers above zero; else zero.
function table.maxn(entries)
  need("table.maxn", entries, "table")
  local largest = 0
  for key in next, entries do
    if type(key) == "number" and key > largest then
      largest = key
    end
  end
  return largest
end

---@param list table
---@return integer
function table.getn(list)
  need("table.getn", list, "table")
  return #list
end

---@param entries table
function table.clear(entries)
  need("table.clear", entries, "table")
  for key in next, entries do
    rawset(entries, key, nil)
  end
end

---@generic T
---@param count integer
---@param value T?
---@return T[]
function table.create(count, value)
  need("table.create", count, "number")
  local list = {}
  for position = 1, value == nil and 0 or count do
    list[position] = value
  end
  return list
end

---An empty separator splits the text into bytes.
---@param text string
---@param separator string? A comma unless given. It is plain text, not a pattern.
---@return string[]
function string.split(text, separator)
  need("string.split", text, "string")
  separator = separator or ","
  local parts, from = {}, 1
  if separator == "" then
    for position = 1, #text do
      parts[position] = text:sub(position, position)
    end
    return parts
  end
  while true do
    local first, last = text:find(separator, from, true)
    parts[#parts + 1] = text:sub(from, first and first - 1)
    if not last then
      return parts
    end
    from = last + 1
  end
end
