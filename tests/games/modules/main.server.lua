require("checks.server")
local journal = require("journal.server")
journal.note("main loads")

server_state(
  "score_limit",
  t.int { min = 1, max = 999 },
  50,
  { read_by = everyone, set_by = admins, help = "Points that win" }
)
server_state("stats_db", t.secret(t.string), "sqlite:stats", { set_by = config })
server_state("votes", t.int, 0, {
  set_by = function(_, viewer)
    return viewer.team == 1
  end,
})
server_state("history", t.list(t.string), {}, { read_by = everyone })
match_state("round", t.int, 0, { read_by = everyone })
player_state("kills", t.int, 0, { read_by = everyone })
event("ping", t.record {})
limit_as_declared = server.score_limit

function remember(text)
  local history = table.clone(server.history)
  table.insert(history, text)
  server.history = history
end

on("ping", function()
  journal.note("main")
end)

on("start", function()
  match.round += 1
  remember(`start {match.number} with {#players}`)
end)

on("joined", function(e)
  remember(`joined {e.player.name}`)
end)
