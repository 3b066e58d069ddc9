-- A hilltop meadow over a valley, ridges beyond it, and their trees.
local noise, shape, site = require("noise"), require("shape"), require("site")
local land = {}

local between, mix, step = noise.between, noise.mix, noise.step

-- Each ridge is a ring around the site: its distance, and its height.
local ridges = { { 230, 20 }, { 480, 42 }, { 950, 82 }, { 1700, 165 }, { 2900, 330 } }

function land.height(x, z)
  local distance = math.sqrt(x * x + (z + 18) ^ 2)
  local height = 0.22 * step(0, 4, site.clearance(x, z)) * (0.4 + noise.at(x / 5, 0, z / 5))
    - 0.7 * step(0.1, -0.5, site.outside(site.pool, x, z)) - 20 * step(32, 150, distance)
  for i, ridge in ipairs(ridges) do
    local across = (distance / ridge[1] - 1) / 0.3
    if math.abs(across) < 1 then
      local crest = 0.72 + 0.62 * noise.rough(3.2 * x / ridge[1], 7 * i, 3.2 * z / ridge[1], 5)
      height = height + ridge[2] * crest * step(1, 0, math.abs(across))
    end
  end
  return height
end

local function ground()
  local soil, green, straw = { 0.045, 0.055, 0.018 }, { 0.07, 0.11, 0.03 }, { 0.22, 0.19, 0.06 }
  local earth = shape.new("ground", scene.material { name = "ground", roughness = 1, specular = 0 })
  earth:sheet(220, 120, function(u, v)
    -- The rings are finest toward -Z, where the eye looks.
    local turn, distance = 2 * u - 1, 3.8 * (math.exp(6.9 * (1 - v)) - 1)
    local angle = -math.pi * turn * (0.35 + 0.65 * turn ^ 2 * turn ^ 2)
    local x, z = distance * math.sin(angle), -8 - distance * math.cos(angle)
    local field = mix(green, straw, step(-0.2, 0.5, noise.rough(x / 60, 3, z / 60, 2)))
    return { x, land.height(x, z), z }, mix(soil, field, step(15, 50, distance))
  end, true):place {}
end

local leaves = scene.material {
  name = "leaves", roughness = 0.9, specular = 0.1, doubleSided = true,
  diffuseTransmission = 0.25, diffuseTransmissionColor = { 0.2, 0.24, 0.03 },
}

---Scatters `count` leaves about the points that `point()` gives.
local function add_leaves(tree, count, size, point)
  for _ = 1, count do
    local p, color, corners = point(), mix({ 0.025, 0.055, 0.02 }, { 0.1, 0.14, 0.035 }, math.random() ^ 2), {}
    for i = 1, 3 do
      local x, y, z = between(-size, size), 1.4 * between(-size, size), between(-size, size)
      corners[i] = tree:vertex({ p[1] + x, p[2] + y, p[3] + z }, color)
    end
    tree:triangle(table.unpack(corners))
  end
end

---A tree whose outline is `girth(v)` from its foot to its top: a dark core, under leaves.
local function tree_of(height, girth, leaf_count, leaf_size, detail)
  local tree, seed = shape.new("tree", leaves), between(0, 99)
  local function point(u, v, share)
    local c, s = math.cos(2 * math.pi * u), -math.sin(2 * math.pi * u)
    local radius = share * girth(v) * (1 + 0.38 * noise.rough(1.5 * c + seed, 0.8 * height * v, 1.5 * s, 2))
    return { radius * c, height * v, radius * s }, { 0.025, 0.045, 0.018 }
  end
  tree:sheet(detail, detail, function(u, v) return point(u, v, 0.85) end, true)
  add_leaves(tree, leaf_count, leaf_size, function()
    return (point(math.random(), math.random(), between(0.85, 1.08)))
  end)
  return tree
end

local function spire(v) return 1.9 * math.sqrt(v + 0.01) * math.pow(1.001 - v, 0.7) end
local function dome(v) return 4.4 * math.sqrt(v * (1 - v) + 0.001) end

local function trees()
  local function plant(tree, x, z, scale)
    local y = land.height(x, z) - 0.3 * scale
    tree:place { position = { x, y, z }, rotation = { 0, between(0, 360), 0 }, scale = scale }
  end
  local cypresses = { tree_of(11, spire, 3500, 0.15, 12), tree_of(11, spire, 3500, 0.15, 12) }
  local bush = tree_of(3.2, dome, 2500, 0.17, 9)
  for i, spot in ipairs {
    { 22, -36, 1.15 }, { 25, -39, 0.9 }, { 20.5, -43, 1 }, { 28.5, -41, 1.25 }, { 7.4, -50, 0.72 }, { 5.6, -53, 0.55 },
    { -29, -41, 0.9 }, { -32, -42, 0.7 },
  } do plant(cypresses[i % 2 + 1], table.unpack(spot)) end
  for _, spot in ipairs {
    { 19.5, -29, 0.7 }, { 22, -31, 0.9 }, { 8.5, -42, 0.6 }, { 17, -42, 0.9 },
    { -12, -40, 0.7 }, { -19, -33, 0.6 }, { 12, -17, 0.35 },
  } do plant(bush, table.unpack(spot)) end

  local far_cypress, far_oak = tree_of(11, spire, 0, 0, 5), tree_of(3.6, dome, 24, 0.6, 5)
  for _ = 1, 1500 do
    local angle, distance = between(-1.3, 1.3), noise.pick { 230, 230, 480 } * between(0.8, 1.06)
    local x, z = distance * math.sin(angle), -18 - distance * math.cos(angle)
    if noise.at(x / 35, 5, z / 35) > 0.25 then
      plant(math.random() < 0.25 and far_cypress or far_oak, x, z, between(0.7, 1.4))
    end
  end
end

function land.build()
  ground()
  trees()
end

return land
