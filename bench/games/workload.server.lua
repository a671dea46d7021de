-- What the workloads of WORKLOADS.md share: their sizes, their generator, their ticks and their checks.

server_state("entities", t.int { min = 0 }, 0, { set_by = config })
server_state("clients", t.int { min = 1 }, 1, { set_by = config })
server_state("ticks", t.int { min = 1 }, 900, { set_by = config })
server_state("workload_seed", t.int { min = 0 }, 1, { set_by = config })
event("report", t.record {}, { read_by = admins })

local workload = {}
local state = server.workload_seed

function workload.rand(n)
  state = (state * 1664525 + 1013904223) % 4294967296
  return state * n // 4294967296
end

-- Client 0 says "go" once all have joined, and "check" at the end. The server then prints the checksum, and a line
-- for each thing that client 0 should hold, which the driver compares with the lines that the client prints.
function workload.define(step, values, expected)
  local tick, ticks = nil, server.ticks

  on("tick", function()
    if tick and tick < ticks then
      step(tick)
      tick += 1
      if tick == ticks then
        print("finished")
      end
    end
  end)

  on("chat", function(e)
    if e.text == "go" then
      tick = 0
      print(`began in tick {math.round(now() * server.tick_rate)}`)
      return false
    end
    local sum = 0
    for _, value in values() do
      sum = (sum * 31 + math.round(value)) % 4294967296
    end
    expected(e.player)
    emit("report")
    print(`checksum {sum} with {#players} players`)
    return false
  end)
end

return workload
