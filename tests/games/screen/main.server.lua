require("checks.server")

match_state("round", t.int, 1, { read_by = everyone })
match_state("unread", t.int, 0, { read_by = everyone })
player_state("coins", t.int, 0, { read_by = owner })
event("prize", t.record { items = t.list(t.string) }, { read_by = everyone })
event("try", t.record { deed = t.string }, { read_by = everyone })
event("secret", t.record {})

asked = {}
on_request("ask", t.record { text = t.string, number = t.optional(t.int { max = 5 }) }, function(e)
  table.insert(asked, e.text)
end, { burst = 100 })
