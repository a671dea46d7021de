-- The course runs toward -z: a ramp, a ferry over lava, stepping stones, a rope, and a lift to the flag.

local STONE, WOOD, TEAL = "#cfc6b4", "#c98d52", "#3fb5a6"

local function tower(x, z, width, height, depth, colour)
  block { position = vector(x, height / 2, z), size = vector(width, height, depth), colour = colour or STONE }
end

for x = -3, 3, 2 do
  spawn_point { position = vector(x, 0, 6), facing = 180 }
end
zone("start", { position = vector(0, 1, 0), size = vector(4, 2, 1) })
ramp { position = vector(0, 1.5, -4), size = vector(4, 3, 8), facing = 180, colour = WOOD }
tower(0, -11, 6, 3, 6)

hazard("lava", { position = vector(0, 0, -40), size = vector(22, 0.5, 52), damage = 25, colour = "#ff5a1f" })
platform {
  path = { vector(0, 2.8, -16), vector(0, 2.8, -24) },
  size = vector(3.5, 0.4, 3.5),
  speed = 3,
  pause = 1,
  colour = TEAL,
}
tower(0, -28, 4, 3, 4)
for stone = 1, 3 do
  tower(if stone % 2 == 0 then -1.2 else 1.2, -29.5 - stone * 3.2, 2, 3 + stone * 0.6, 2)
end
tower(0, -43, 5, 5, 4)

local anchor = vector(0, 14, -53)
model("sphere", { position = anchor, size = 0.8, colour = "#ffd75e" })
zone("rope", { position = vector(0, 6.5, -47), radius = 1.3, colour = "#ffd75e", kind = "handhold" }).anchor = anchor
tower(0, -64, 8, 4, 8)

platform { path = { vector(0, 3.8, -70), vector(0, 10, -70) }, size = vector(4, 0.4, 4), pause = 1.5, colour = TEAL }
tower(0, -75, 6, 10, 6)
model("flag", { position = vector(0, 11.5, -75), size = 3 })
zone("finish", { position = vector(0, 11, -75), size = vector(4, 2, 4) })

-- Beside the start: a yard for the guard to find its way round, and a launch pad.
tower(14, -2, 1, 2.5, 10)
tower(19, 3, 11, 2.5, 1)
tower(20, -4, 3, 1, 3, WOOD)
zone("pad", { position = vector(-10, 0.1, 0), size = vector(2.5, 0.2, 2.5), colour = "#6ab8ff" })
tower(-17, 0, 5, 4, 5)
for _, at in { vector(-12, 0, 12), vector(-20, 0, -10), vector(10, 0, 14), vector(26, 0, -10), vector(-24, 0, 8) } do
  model("tree", { position = at + vector(0, 3, 0), size = 6, solid = true })
end
