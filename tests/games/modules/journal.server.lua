-- Every module that requires this gets the one table.
required_times = (required_times or 0) + 1

local journal = {}

function journal.note(text)
  table.insert(journal, text)
end

function journal.take()
  local text = table.concat(journal, ", ")
  for position = #journal, 1, -1 do
    journal[position] = nil
  end
  return text
end

return journal
