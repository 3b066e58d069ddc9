-- What is left of a temple, a rotunda and the pool between them.
local masonry, noise, shape, site = require("masonry"), require("noise"), require("shape"), require("site")
local ruins = {}

local between, pick = noise.between, noise.pick
local spacing, riser = 2.7, 0.3

local whole = { masonry.column(), masonry.column(), masonry.column() }
local stump, half, most, drum = masonry.column(1.3), masonry.column(2.9), masonry.column(4.3), masonry.column(0.95)
local paving = masonry.blocks { size = { 1.33, riser, 1.5 }, wear = 0.12, damp = 0.45, cell = 0.22, askew = 1 }
local kerb = masonry.blocks { size = { 1.15, 0.34, 0.62 }, wear = 0.15, damp = 0.6, cell = 0.09, askew = 3 }
local abacus = masonry.blocks { size = { 1.3, 0.26, 1.3 }, wear = 0.14 }
local lintel = masonry.blocks { size = { spacing - 0.02, 0.78, 0.98 }, wear = 0.2, cell = 0.13 }
local frieze = masonry.blocks { size = { spacing / 2 - 0.02, 0.68, 0.82 }, wear = 0.18 }
local bar = masonry.blocks { size = { 0.14, 0.66, 0.97 }, wear = 0.04, cell = 0.33 }
local cornice = masonry.blocks { size = { spacing / 2 - 0.02, 0.27, 1.55 }, wear = 0.2 }
local rubble = masonry.blocks { size = { 1.1, 0.6, 0.75 }, wear = 0.3, damp = 0.55, cell = 0.08, askew = 16 }

---Stands a column on a floor, and returns the height of its top.
local function stand(column, x, floor, z, yaw, scale)
  column:place { position = { x, floor, z }, rotation = { 0, between(0, 360), 0 }, scale = scale }
  if column == stump or column == half or column == most then return end
  abacus(x, floor + masonry.column_height * scale, z, yaw, scale)
  return floor + (masonry.column_height + 0.26) * scale
end

---The courses over one bay. `courses` is 1 for the lintel alone, 2 with the frieze and 3 with the cornice.
local function span(x, y, z, yaw, courses, scale)
  local function lay(block, along, height)
    along = along * scale
    block(x + along * math.cos(math.rad(yaw)), y + height * scale, z - along * math.sin(math.rad(yaw)), yaw, scale)
  end
  lay(lintel, 0, 0)
  for side = -1, 1, 2 do
    local left = courses + (side < 0 and 0.5 or 0)
    if left >= 2 then
      lay(frieze, side * spacing / 4, 0.78)
      for i = -1, 1 do lay(bar, side * spacing / 4 + 0.19 * i, 0.78) end
    end
    if left >= 3 then lay(cornice, side * spacing / 4, 1.46) end
  end
end

---A row of columns from a point of the site, and the courses over the bay after each.
local function colonnade(along, across, columns, courses)
  for i, column in ipairs(columns) do
    local x, z = site.to_world(along + (i - 1) * spacing, across)
    local top = stand(column, x, 3 * riser - 0.1, z, site.yaw, 1)
    x, z = site.to_world(along + (i - 0.5) * spacing, across)
    if (courses[i] or 0) > 0 then span(x, top, z, site.yaw, courses[i], 1) end
  end
end

local function temple()
  local rows = { { 1.15, -7.2 }, { 0.65, -6.7 }, { 0.15, -1.4, -6.2 } } -- Of paving, in each step.
  for level = 0, 2 do
    for along = site.temple.along[1] + 0.45 * level + 0.6, site.temple.along[2] - 0.45 * level, 1.35 do
      for _, across in ipairs(rows[level + 1]) do
        local x, z = site.to_world(along, across)
        paving(x, level * riser - 0.1, z, site.yaw)
      end
    end
  end
  local a, b, c = table.unpack(whole)
  colonnade(-2.7, 0, { a, b, c, a, b, c, half, a, stump }, { 2.5, 3, 2.5, 1, 1.5 })
  colonnade(0, -6.2, { half, stump, stump, most, stump }, {})
end

local function rotunda()
  local centre, scale, count = site.rotunda, 0.8, 10
  local function around(radius, degrees)
    return centre.x + radius * math.sin(math.rad(degrees)), centre.z + radius * math.cos(math.rad(degrees))
  end
  for level, radius in ipairs { 4.1, 3.7, 3.3, 1.9, 0.7 } do
    local stones = math.ceil(5.2 * radius)
    for i = 1, stones do
      local x, z = around(radius, 360 * i / stones)
      paving(x, math.min(level - 1, 2) * riser - 0.01 * level, z, 360 * i / stones)
    end
  end
  local radius = scale * spacing / (2 * math.sin(math.pi / count))
  local broken, courses = { [1] = stump, [2] = half, [10] = most }, { 0, 0, 1.5, 3, 3, 3, 2.5, 1, 0, 0 }
  for i = 1, count do
    local angle = 36 * i - 50
    local x, z = around(radius, angle)
    local top = stand(broken[i] or pick(whole), x, 3 * riser - 0.03, z, angle, scale)
    x, z = around(radius * math.cos(math.pi / count), angle + 18)
    if courses[i] > 0 then span(x, top, z, angle + 18, courses[i], scale) end
  end
  stump:place { position = { centre.x, 0.8, centre.z }, scale = 0.7 }
end

local function pool()
  local along, across = site.pool.along, site.pool.across
  local function edge(a, b, yaw)
    local x, z = site.to_world(a, b)
    kerb(x, between(-0.27, -0.14), z, yaw)
  end
  for a = along[1], along[2], 1.18 do
    edge(a, across[1] - 0.2, site.yaw)
    edge(a, across[2] + 0.2, site.yaw)
  end
  for b = across[1] + 0.6, across[2], 1.18 do
    edge(along[1] - 0.2, b, site.yaw + 90)
    edge(along[2] + 0.2, b, site.yaw + 90)
  end

  -- The water is flat. Only its normals ripple.
  local water = shape.new("water", scene.material { name = "water", roughness = 0.045, ior = 2 })
  local function past(ends, t) return ends[1] - 0.4 + t * (ends[2] - ends[1] + 0.8) end
  water.normals = {}
  water:sheet(36, 110, function(u, v)
    local x, z = site.to_world(past(along, v), past(across, u))
    table.insert(water.normals, { 0.005 * noise.at(2 * x, 9, 3 * z), 1, 0.008 * noise.at(1.2 * x, 0, 3.5 * z) })
    return { x, site.pool.level, z }, { 0.012, 0.022, 0.016 }
  end):place {}
end

local function fallen_stones()
  local function lie(column, x, z, yaw, height)
    column:place { position = { x, height or 0.4, z }, rotation = { 86, yaw, 0 } }
  end
  lie(half, 5.6, -11.4, 70)
  lie(stump, 3.5, -8.6, 118, 0.3)
  lie(drum, 8.3, -15, 100)
  lie(drum, 5.5, -31, 20)
  stump:place { position = { 7.6, -0.1, -12.6 }, rotation = { 5, 0, -4 } }
  for _, spot in ipairs { { 5.2, -7.2 }, { -3, -21 }, { 8.6, -24 }, { 10, -22.5 }, { 3, -33 }, { 17, -25 } } do
    rubble(spot[1], -0.1, spot[2], between(0, 180), between(0.8, 1.2))
    rubble(spot[1] + between(0.6, 1), -0.05, spot[2] + between(-1, 1), between(0, 180), between(0.4, 0.6))
  end
end

---A bronze bowl of embers on the rotunda's altar. Its light is steady, so that `gi` can come to rest.
local function altar_fire()
  local x, z = site.rotunda.x, site.rotunda.z
  local bronze = { baseColor = "#6b4a2a", metallic = 1, roughness = 0.55 }
  scene.cone { radius = 0.55, height = 0.4, position = { x, 1.85, z }, rotation = { 180, 0, 0 }, material = bronze }
  local flames = {}
  for i = 1, 7 do
    local height = between(0.5, 1.1)
    local position = { x + between(-0.22, 0.22), 2.05 + 0.3 * height, z + between(-0.22, 0.22) }
    flames[i] = { position = position, scale = { 1, height, 1 } }
  end
  local flame = { baseColor = 0, specular = 0, emissive = { 1, 0.27, 0 }, emissiveStrength = 1.7 }
  scene.cone { name = "flames", radius = 0.14, height = 0.6, segments = 7, material = flame, instances = flames }
  scene.light {
    name = "fire", kind = "point", position = { x, 2.9, z }, color = { 1, 0.42, 0.12 }, intensity = 14, range = 7,
    shadows = true,
  }
end

function ruins.build()
  temple()
  rotunda()
  pool()
  fallen_stones()
  altar_fire()
end

return ruins
