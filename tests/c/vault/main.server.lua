require("checks.server")

-- The game's own `coins` and `paying` do not clash with the kit's.
player_state("coins", t.int, -1)
event("paying", t.record {})
match_state("opened", t.int, 0)

-- A test puts a function here to have it called.
hooks = {}

vault = kit("vault", {
  limit = 100,
  chests = {
    plain = { coins = 5, lasts = 1 },
    -- It names a chest that is defined after it.
    nested = { coins = { 1, { 2, { 3 } } }, leaves = "plain" },
    hooked = {
      coins = {
        10,
        function(player)
          return hooks.appraise(player)
        end,
      },
      on_open = function(chest, player)
        match.opened += 1
        if hooks.open then
          hooks.open(chest, player)
        end
      end,
    },
  },
})
kit("tax")

on("vault.paying", function(e)
  return not hooks.paying or hooks.paying(e)
end)
