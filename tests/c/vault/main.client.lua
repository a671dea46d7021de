local vault = kit("vault")

mount(function()
  return Text(`{me["vault.coins"]} of {vault.limit()}`)
end)
