mount(function()
  return `First to {server.frag_limit}`
end)
