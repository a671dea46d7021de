needs("beta")
local journal = require("journal.server")
journal.note("alpha loads")
leaked_from_alpha = true

on("main.ping", function()
  journal.note("alpha")
end)
