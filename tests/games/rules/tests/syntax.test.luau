type Point = { x: number, y: number? }
export type Mapper<T, U = string> = (value: T, ...any) -> (U, boolean)

test("compound assignment evaluates its target once", function()
  local calls, list = 0, { 10 }
  local function first()
    calls += 1
    return 1
  end
  local function holder()
    calls += 1
    return { inner = list }
  end
  list[first()] += 5
  holder().inner[first()] *= 1 + 1
  expect({ list[1], calls }, { 30, 3 })
  local number, text = 7, "a"
  number -= 1
  number //= 4
  number += 3
  number ^= 2
  number %= 9
  number /= 2
  text ..= "b" .. "c"
  expect({ number, text }, { 3.5, "abc" })
end)

test("interpolation nests, escapes, and prints whole numbers whole", function()
  local name = "Ana"
  expect(
    `{name} has {10 / 2} and {0.5}, {nil}, {`in{"ner"}`} \{braces} \` 100%`,
    "Ana has 5 and 0.5, nil, inner {braces} ` 100%"
  )
  expect({ tostring(10 / 2), 10 / 2 .. "" }, { "5", "5" })
  expect("a += 1 and `b` stay text", "a +" .. "= 1 and `b` stay text")
end)

test("continue works in every loop, and is still a name", function()
  local seen = {}
  for number = 1, 4 do
    if number % 2 == 0 then
      continue
    end
    local twice = number * 2
    table.insert(seen, twice)
  end
  local number = 0
  repeat
    number += 1
    local done = number >= 3
    if number == 2 then
      continue
    end
    table.insert(seen, number)
  until done
  while number < 5 do
    number += 1
    for _ in { 1 } do
      continue
    end
    if number == 4 then
      continue
    end
    table.insert(seen, number)
  end
  local named = { continue = 1 }
  expect({ seen, named.continue }, { { 2, 6, 1, 3, 5 }, 1 })
end)

test("an if-expression runs one branch, and keeps false and nil", function()
  local function pick(number, ...)
    return if number == 1 then false elseif number == 2 then nil elseif number == 3 then ... else error("no")
  end
  expect({ pick(1), pick(2), (pick(3, "x")) }, { false, nil, "x" })
  expect(1 + if true then 1 else 2 + 10, 2)
end)

test("a table iterates itself", function()
  local sum = 0
  for key, value in { 5, 6, seven = 7 } do
    sum += value + (tonumber(key) or 0)
  end
  expect(sum, 21)
  fails("attempt to iterate over a nil value", function()
    for _ in nil do
    end
  end)
end)

test("types are ignored", function()
  local function length<T>(point: Point, scale: number?, ...: T): (number, { [string]: T }?)
    return (point.x :: any) * (scale or 1)
  end
  local shapes: { Point | "none" } = { { x = 2 } }
  for _: number, shape: typeof(shapes[1]) in shapes do
    expect(length(shape, 3), 6)
  end
end)

test("the library has Luau's additions", function()
  expect({
    math.clamp(5, 0, 3),
    math.round(2.5),
    math.round(-2.5),
    math.round(0.49999999999999994),
    math.sign(-4),
    math.lerp(2, 4, 0.5),
  }, { 3, 3, -3, 0, -1, 3 })
  expect({ table.find({ "a", "b" }, "b"), table.find({}, 1) }, { 2 })
  expect(
    { ("a,,b"):split(), string.split("a.b", "."), string.split("", ",") },
    { { "a", "", "b" }, { "a", "b" }, { "" } }
  )
  local original = { 1, key = 2 }
  local copy = table.clone(original)
  table.clear(original)
  expect({ original, copy }, { {}, { 1, key = 2 } })
  expect({ xpcall(error, string.upper, "loud", 0) }, { false, "LOUD" })
end)

test("vectors have arithmetic and methods", function()
  local a, b = vector(3, 0, 4), vector(0, 1, 0)
  expect(
    { a + b, a - b, a * 2, 2 * a, a / 2, -b },
    { vector(3, 1, 4), vector(3, -1, 4), vector(6, 0, 8), vector(6, 0, 8), vector(1.5, 0, 2), vector(0, -1, 0) }
  )
  expect({ a:length(), a:dot(a), a:unit(), a:cross(b), a.z }, { 5, 25, vector(0.6, 0, 0.8), vector(-4, 0, 3), 4 }, 1e-6)
end)

test("expect tells values apart", function()
  for _, pair in
    {
      { 1, 2 },
      { { 1 }, { 1, 2 } },
      { { a = 1 }, {} },
      { "1", 1 },
      { vector(0, 0, 0), vector(0, 0, 0.1) },
      { 0 / 0, 0 / 0 },
      { false, nil },
    }
  do
    fails("expected", expect, pair[1], pair[2])
  end
  fails("within 0.1", expect, { 1.2 }, { 1 }, 0.1)
end)

test("expect takes one value from each argument", function()
  expect(("ab"):find("ab"))
  expect(("ab"):gsub("a", "b"), "bb")
  fails("expected 2, got 1", function()
    expect(table.unpack { 1, 2 })
  end)
end)

test("Luau's numbers print in full, and alike on every platform", function()
  expect(`{1e14} {2 ^ 53} {1e14 + 0.5} {1e21}`, "100000000000000 9007199254740992 100000000000000.5 1e+21")
  expect(`{0 / 0} {-(0 / 0)} {("%.1f"):format(0 / 0)}`, "nan nan nan")
end)

test("Luau's libraries are there", function()
  expect({ math.pow(2, 3), math.atan2(0, -1), math.log10(100), table.maxn { [7] = 1, a = 2 } }, { 8, math.pi, 2, 7 })
  expect({ bit32.band(-1, 240.5), bit32.bor(1, 2, 4), bit32.bxor(3, 1), bit32.bnot(0) }, { 0xF0, 7, 2, 0xFFFFFFFF })
  expect({ bit32.lshift(3, 31), bit32.rshift(4, -1), bit32.lshift(1, 32) }, { 0x80000000, 8, 0 })
  expect({ bit32.arshift(0x80000000, 4), bit32.arshift(-1, 40), bit32.arshift(16, 4) }, { 0xF8000000, 0xFFFFFFFF, 1 })
  expect({ bit32.lrotate(0x80000001, 1), bit32.rrotate(3, 1), bit32.lrotate(5, 32) }, { 3, 0x80000001, 5 })
  expect({ bit32.extract(0xABCD, 4, 8), bit32.replace(0xABCD, 0x112, 4, 8) }, { 0xBC, 0xA12D })
  expect(
    { bit32.countlz(1), bit32.countrz(0), bit32.byteswap(0x01020304), bit32.btest(1, 2) },
    { 31, 32, 0x04030201, false }
  )
  fails("from 0 to 31", bit32.extract, 1, 30, 3)
  local thread = coroutine.create(coroutine.yield)
  coroutine.resume(thread)
  expect({ coroutine.close(thread), coroutine.status(thread) }, { true, "dead" })
end)
