local journal = require("journal.server")
match_state("top", t.string, require("modules/ranks/ranks.shared").top, { read_by = everyone })
event("promoted", t.record {}, { read_by = everyone })

on("ping", function()
  journal.note("ranks, first")
end, { priority = 99 })
