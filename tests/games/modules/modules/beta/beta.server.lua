local journal = require("journal.server")
journal.note(`beta loads{if remember then " and sees main's globals" else ""}`)

on("ping", function()
  journal.note("beta, after")
end, { after = true })
