---@meta
-- What std/ uses of the engine, for the type checker.

---@class Type
---@class Element
---@class ChatLine
---@field number integer
---@field speaker string?
---@field text string

---@class TestClient
---@class Sim

---@type { bool: Type, string: Type, int: Type, number: Type }
t = t
---@type table<string, any>
client = client
---@type { tick_rate: integer }
server = server

---@type fun(name: string, type: Type, default: any, options: { saved: boolean?, help: string? }?)
client_state = client_state
---@type fun(name: string, options: { key: string?, pad: string?, request: string?, onPress: fun()?, onRelease: fun()? })
action = action
---@type fun(render: fun(): Element?)
mount = mount
---@type fun(): ChatLine[]
chat_lines = chat_lines
---@type fun(line: string)
send_chat = send_chat
---@type fun(value: any): string
typeof = typeof

---@alias MakeElement fun(properties: table): Element
---@type MakeElement
Box = Box
---@type MakeElement
Text = Text
---@type MakeElement
Input = Input

---@generic T: table
---@param entries T
---@return T
function table.clone(entries) end
