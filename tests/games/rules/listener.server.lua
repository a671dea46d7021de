-- A second file's handler, which runs after the rest.
local listener = {}

on("poke", function(e)
  return listener.hear(e)
end, { after = true })

return listener
