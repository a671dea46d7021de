local ranks = require("modules/ranks/ranks.shared")
client_state("promotions", t.int, 0)

on("ranks.promoted", function()
  client.promotions += 1
end)

mount(function()
  return `{ranks.top} = {match["ranks.top"]}`
end)
