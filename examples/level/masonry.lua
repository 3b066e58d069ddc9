-- Weathered limestone: blocks, and fluted columns, whole or broken.
local noise, shape = require("noise"), require("shape")
local masonry = {}

local between, mix, step = noise.between, noise.mix, noise.step
local limestone, tile = require("limestone"), 1.6 -- Metres.
local cream, ochre, soot, moss = { 0.86, 0.71, 0.5 }, { 0.72, 0.46, 0.22 }, { 0.25, 0.2, 0.16 }, { 0.15, 0.19, 0.05 }

---The stone's colour: beds of ochre, rain streaks, and moss where it is `damp`.
local function weathered(x, y, z, damp, gain)
  local color = mix(cream, ochre, step(-0.3, 0.7, noise.rough(0.7 * x, 1.9 * y, 0.7 * z, 2)))
  color = mix(color, soot, 0.7 * step(0.05, 0.75, noise.rough(3.5 * x, 0.55 * y, 3.5 * z, 2)))
  return mix(color, moss, step(0.75, 1.2, damp + 0.6 * noise.at(4 * x, 4 * y, 4 * z)), gain)
end

---A box whose edges are worn round by an amount that wanders along them.
local function worn_block(size, wear, damp, cell)
  local block, seed, tone = shape.new("block", limestone), between(0, 99), between(0.8, 1.1)
  local function worn(p)
    local x, y, z = p[1] + seed, p[2], p[3]
    local radius = 0.02 + wear * step(-0.1, 0.9, noise.rough(1.7 * x, 1.7 * y, 1.7 * z, 3))
    radius = math.min(radius, 0.49 * math.min(table.unpack(size)))
    local inner, length = {}, 0
    for i = 1, 3 do
      inner[i] = math.min(math.max(p[i], radius - size[i] / 2), size[i] / 2 - radius)
      length = length + (p[i] - inner[i]) ^ 2
    end
    local pitted = radius + 0.014 * noise.at(6 * x, 9 * y, 6 * z)
    return mix(inner, p, pitted / math.sqrt(length)), weathered(x, y, z, damp - 0.3 * y / size[2], tone)
  end
  for axis = 1, 3 do
    local right, up = axis % 3 + 1, (axis + 1) % 3 + 1
    for side = -1, 1, 2 do
      block:sheet(math.ceil(size[right] / cell), math.ceil(size[up] / cell), function(u, v)
        local p = {}
        p[axis], p[right], p[up] = side * size[axis] / 2, side * (u - 0.5) * size[right], (v - 0.5) * size[up]
        local position, color = worn(p)
        return position, color, { seed + p[axis == 1 and 3 or 1] / tile, p[axis == 2 and 3 or 2] / tile }
      end)
    end
  end
  return block
end

---Returns a function that lays one of a few such blocks, with its bed at a position, turned by `yaw` degrees.
---@param kind { size: number[], wear: number, damp: number?, cell: number?, askew: number? }
function masonry.blocks(kind)
  local variants, askew = {}, kind.askew or 0.6
  local function tilt() return between(-askew, askew) end
  for i = 1, 3 do variants[i] = worn_block(kind.size, kind.wear, kind.damp or 0.1, kind.cell or 0.16) end
  return function(x, y, z, yaw, scale)
    noise.pick(variants):place {
      position = { x, y + kind.size[2] / 2 * (scale or 1), z }, scale = scale,
      rotation = { tilt(), yaw + 180 * math.random(0, 1) + tilt(), tilt() },
    }
  end
end

masonry.column_height = 5.6
local flutes, drum_height, shaft_height = 16, 0.87, 5.22

---The heights of a shaft's rings: close together on each side of a joint between drums.
local function ring_heights(top)
  local heights = {}
  for drum = 0, 5 do
    for _, share in ipairs { 0, 0.03, 0.18, 0.39, 0.61, 0.82, 0.97 } do
      if (drum + share) * drum_height < top - 0.05 then heights[#heights + 1] = (drum + share) * drum_height end
    end
  end
  return heights
end

---Closes an end of a shaft with a rough face. `rim(u)` is its outline, and `level(x, z)` its height.
local function add_break(column, rim, level, seed)
  local centre = mix(rim(0), rim(0.5), 0.5)
  column:sheet(3 * flutes, 5, function(u, v)
    local x, y, z = table.unpack(mix(rim(u), centre, v))
    y = level(x, z)
    return { x, y, z }, weathered(x + seed, y, z, 0.5, 1), { seed + x / tile, z / tile }
  end)
end

---A column that ends in its capital's cushion, or that is broken off at `height`.
function masonry.column(height)
  local column, seed = shape.new("column", limestone), between(0, 99)
  local rings = {}
  for _, y in ipairs(ring_heights(height or shaft_height)) do rings[#rings + 1] = { y = y, scale = 1, plain = 0 } end
  local ends = height and { { 0, 1, 0 } }
    or { { 0, 1, 0 }, { 0.03, 1.07, 1 }, { 0.09, 1.06, 1 }, { 0.22, 1.36, 1 }, { 0.32, 1.55, 1 }, { 0.39, 1.5, 1 } }
  for _, ring in ipairs(ends) do
    rings[#rings + 1] = { y = (height or shaft_height) + ring[1], scale = ring[2], plain = ring[3] }
  end

  local function fracture(x, z) return height + 0.3 * height / (height + 1) * noise.rough(2 * x + seed, 0, 2 * z, 4) end
  local function point(u, v)
    local ring, c, s = rings[math.floor(v * (#rings - 1) + 1.5)], math.cos(2 * math.pi * u), -math.sin(2 * math.pi * u)
    local y, drum = ring.y, math.floor(ring.y / drum_height + 0.001)
    local joint = math.abs(y / drum_height - drum) < 0.002 and 1 or 0
    local scar = step(0.3, 0.7, noise.rough(1.2 * c + seed, 1.5 * y, 1.2 * s, 3) + 0.25 * joint)
    local flute = math.abs(math.sin(math.pi * flutes * u)) * (1 - ring.plain) * (1 - scar)
    local radius = (0.54 - 0.016 * y - 0.0016 * y * y - 0.038 * flute - 0.06 * scar - 0.015 * joint) * ring.scale
    local x, z = radius * c + 0.02 * noise.at(seed, 3 * drum, 0), radius * s + 0.02 * noise.at(seed, 3 * drum, 7)
    if height then y = y + step(height - 0.9, height, y) * (fracture(x, z) - height) end
    local tone = (1 - 0.45 * joint) * (1 - 0.2 * flute) * (1 + 0.14 * noise.at(seed, 5 * drum, 3))
    return { x, y, z }, weathered(x + seed, y, z, 0.75 - 0.45 * math.min(y, 1.5), tone), { 2 * u, seed + ring.y / tile }
  end
  column:sheet(3 * flutes, #rings - 1, point)
  if height then
    add_break(column, function(u) return (point(u, 1)) end, fracture, seed)
    add_break(column, function(u) return (point(1 - u, 0)) end, function() return 0 end, seed)
  end
  return column
end

return masonry
