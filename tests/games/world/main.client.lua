client_state("zones", t.string, "")

on("entered", function(e)
  client.zones ..= `+{e.zone}`
end)
on("exited", function(e)
  client.zones ..= `-{e.zone}`
end)
