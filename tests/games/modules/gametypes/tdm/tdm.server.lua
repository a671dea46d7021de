server_state("frag_limit", t.int, 20, { read_by = everyone, set_by = admins })

on("ping", function()
  require("journal.server").note("tdm")
end)
