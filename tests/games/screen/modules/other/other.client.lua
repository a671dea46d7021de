local badge = require("modules/ui/badge.client")

on("prize", function()
  print(`other hears a prize; its badge has {badge.prizes}, from load {badge.loads}`)
end)
