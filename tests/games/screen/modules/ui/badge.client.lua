-- Each script that requires this gets a badge of its own.
loads = (loads or 0) + 1
local badge = { prizes = 0, loads = loads }

on("prize", function()
  badge.prizes += 1
end)

return badge
