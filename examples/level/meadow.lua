-- Grass and flowers in the wind. A tuft is one mesh with three morphs: a lean downwind, and two flutters. The meadow is
-- thousands of copies of a few tufts, sorted into a few nodes by when a gust reaches them. So a frame sets some dozens
-- of weights, and the device bends each node's tuft once, however many copies it has.
local land, noise, shape, site = require("land"), require("noise"), require("shape"), require("site")
local meadow = {}

local between, mix = noise.between, noise.mix
local phases, gust_length, gust_speed = 4, 9, 3 -- The wind blows toward +X.
local windy = 15 -- What is further is not seen to move. It stands still, so that its shadows stay cached.

local function leaf(name, glow)
  return scene.material {
    name = name, roughness = 0.65, specular = 0.25, doubleSided = true,
    diffuseTransmission = 0.5, diffuseTransmissionColor = glow,
  }
end
local green, straw = leaf("grass", { 0.24, 0.32, 0.05 }), leaf("straw", { 0.7, 0.55, 0.22 })
local red, white = leaf("poppy", { 0.95, 0.05, 0.02 }), leaf("daisy", { 0.85, 0.82, 0.7 })

local function new_tuft(name, material)
  local tuft = shape.new(name, material)
  tuft.morphs, tuft.groups = { { positions = {} }, { positions = {} }, { positions = {} } }, {}
  return tuft
end

local function new_stalk(radius, height, droop)
  local angle, out, facing = between(0, 2 * math.pi), radius * math.sqrt(math.random()), between(0, 2 * math.pi)
  return {
    x = out * math.cos(angle), z = out * math.sin(angle), height = height, droop = droop * math.random(),
    c = math.cos(facing), s = math.sin(facing), flutter = between(0, 2 * math.pi),
  }
end

---A vertex that moves with the point `t` of the way up a stalk, and lies `side`, `up` and `ahead` of it.
local function stalk_vertex(tuft, stalk, t, color, side, up, ahead)
  local bend, c, s = stalk.height * t * t, stalk.c, stalk.s
  local out = stalk.droop * bend + (ahead or 0)
  table.insert(tuft.morphs[1].positions, { 0.4 * bend, -0.1 * bend, 0 })
  for i, share in ipairs { math.cos(stalk.flutter), math.sin(stalk.flutter) } do
    table.insert(tuft.morphs[i + 1].positions, { 0.08 * bend * share * c, 0, 0.08 * bend * share * s })
  end
  local y = stalk.height * t - 0.35 * stalk.droop * bend + (up or 0)
  return tuft:vertex({ stalk.x + out * c - side * s, y, stalk.z + out * s + side * c }, color)
end

---A strip up a stalk that ends in a point at `tip`. Each of `levels` is how far up it is, and its half width.
local function add_blade(tuft, stalk, levels, tip, color)
  local left, right
  for _, level in ipairs(levels) do
    local shade = mix({ 0, 0, 0 }, color, 0.35 + 0.65 * level[1])
    local a = stalk_vertex(tuft, stalk, level[1], shade, -level[2])
    local b = stalk_vertex(tuft, stalk, level[1], shade, level[2])
    if left then
      tuft:triangle(left, right, b)
      tuft:triangle(left, b, a)
    end
    left, right = a, b
  end
  tuft:triangle(left, right, stalk_vertex(tuft, stalk, tip, color, 0))
end

local function grass(count, radius, levels)
  local tuft = new_tuft("grass", green)
  for _ = 1, count do
    local color = mix({ 0.09, 0.2, 0.04 }, { 0.3, 0.32, 0.08 }, math.random() ^ 2)
    add_blade(tuft, new_stalk(radius, between(0.16, 0.42), 0.9), levels, 1, color)
  end
  return tuft
end

local function oats()
  local tuft = new_tuft("oats", straw)
  for _ = 1, 14 do
    local levels = { { 0, 0.002 }, { 0.5, 0.0016 }, { 0.84, 0.0012 }, { 0.9, 0.007 } }
    add_blade(tuft, new_stalk(0.45, between(0.45, 0.85), 0.4), levels, 1, { 0.55, 0.45, 0.2 })
  end
  return tuft
end

---Returns the stems and the blooms, which are two tufts since they are of two materials.
local function flowers(name, material, color, size, cup)
  local stems, blooms = new_tuft("stems", green), new_tuft(name, material)
  for _ = 1, 7 do
    local stalk, tilt = new_stalk(0.45, between(0.34, 0.6), 0.25), between(-0.7, 0.7)
    add_blade(stems, stalk, { { 0, 0.003 }, { 0.6, 0.0025 } }, 1, { 0.12, 0.2, 0.05 })
    local function ring(radius, height)
      local vertices = {}
      for i = 1, 6 do
        local side, ahead = radius * math.cos(math.pi * i / 3), radius * math.sin(math.pi * i / 3)
        vertices[i] = stalk_vertex(blooms, stalk, 1, color, side, height * between(0.7, 1.3) + tilt * ahead, ahead)
      end
      return vertices
    end
    local heart = stalk_vertex(blooms, stalk, 1, mix({ 0.05, 0.03, 0 }, color, 0.3), 0)
    local bowl, rim = ring(0.75 * size, 0.25 * cup * size), ring(size, cup * size)
    for i = 1, 6 do
      blooms:triangle(heart, bowl[i], bowl[i % 6 + 1])
      blooms:triangle(bowl[i], rim[i], rim[i % 6 + 1])
      blooms:triangle(bowl[i], rim[i % 6 + 1], bowl[i % 6 + 1])
    end
  end
  return { stems, blooms }
end

local function sow(tufts, x, z, height)
  local phase = math.floor((x / gust_length + 0.3 * noise.at(x / 4, 1, z / 4) + between(0, 0.15)) * phases) % phases + 1
  local copy = {
    position = { x, land.height(x, z) - 0.02, z }, rotation = { 0, between(-40, 40), 0 },
    scale = { 1, height, noise.pick { -1, 1 } },
  }
  for _, tuft in ipairs(tufts) do
    if x * x + z * z > windy * windy then
      tuft:place(copy)
    else
      tuft.groups[phase] = tuft.groups[phase] or {}
      table.insert(tuft.groups[phase], copy)
    end
  end
end

---Calls `visit(x, z, distance)` about every `gap` metres of the open ground that the walk sees.
local function scatter(gap, reach, margin, visit)
  for row = -reach, 1, gap do
    for column = -reach, reach, gap do
      local x, z = column + between(-0.5, 0.5) * gap, row + between(-0.5, 0.5) * gap
      local distance = math.sqrt(x * x + z * z)
      local in_sight = distance < reach and math.abs(x - 1.5) < 2.5 - 0.8 * z
      if in_sight and site.clearance(x, z) > margin then visit(x, z, distance) end
    end
  end
end

---The grass's height: uneven, and low beside stone.
local function lushness(x, z)
  return (0.95 + 0.5 * noise.at(x / 2.2, 8, z / 2.2)) * (0.55 + 0.45 * noise.step(0, 1.2, site.clearance(x, z)))
end

local function lilies()
  local pad = shape.new("lily pad", scene.material { name = "lily pad", roughness = 0.6, specular = 0.3 })
  pad:sheet(11, 1, function(u, v)
    local color = mix({ 0.2, 0.26, 0.05 }, { 0.08, 0.17, 0.04 }, v)
    return { (1 - v) * math.cos(5.9 * u), 0, (v - 1) * math.sin(5.9 * u) }, color
  end)
  for i = 1, 2600 do
    local x, z = site.to_world(between(table.unpack(site.pool.along)), between(table.unpack(site.pool.across)))
    local shore = site.outside(site.pool, x, z)
    if shore < -0.3 and noise.at(x / 1.4, 4, z / 1.4) + 0.3 * shore > 0.05 then
      local y = site.pool.level + 0.005 + 4e-6 * i -- No two overlap in one plane.
      pad:place { position = { x, y, z }, rotation = { 0, between(0, 360), 0 }, scale = between(0.07, 0.17) }
    end
  end
end

---Returns the function that blows the wind, given the time.
function meadow.build()
  local near, far = grass(110, 0.42, { { 0, 0.006 }, { 0.55, 0.0055 } }), grass(130, 1.2, { { 0, 0.024 } })
  local tall, poppies = oats(), flowers("poppies", red, { 0.7, 0.02, 0.01 }, 0.031, 1.1)
  local daisies = flowers("daisies", white, { 0.85, 0.85, 0.8 }, 0.02, 0.2)
  scatter(0.5, windy, 0.1, function(x, z) sow({ near }, x, z, lushness(x, z)) end)
  scatter(1.5, 54, 0.8, function(x, z, distance)
    if distance < windy - 1 then return end
    local y, height = land.height(x, z) - 0.02, 1.15 * lushness(x, z)
    far:place { position = { x, y, z }, rotation = { 0, between(0, 360), 0 }, scale = { 1, height, 1 } }
  end)
  scatter(0.6, 21, 0.2, function(x, z)
    if noise.at(x / 2.5, 12, z / 2.5) > between(-0.6, 1.1) then sow({ tall }, x, z, between(0.8, 1.15)) end
    if noise.at(x / 3, 21, z / 3) > between(-0.4, 1.6) then sow(poppies, x, z, between(0.85, 1.1)) end
    if noise.at(x / 2, 30, z / 2) > between(0.2, 1.6) then sow(daisies, x, z, between(0.6, 0.8)) end
  end)
  lilies()

  local swaying = {}
  for _, tuft in ipairs { near, tall, poppies[1], poppies[2], daisies[1], daisies[2] } do
    local mesh = tuft:mesh(tuft.morphs)
    for phase, copies in pairs(tuft.groups) do
      swaying[scene.mesh { name = tuft.name, mesh = mesh, material = tuft.material, instances = copies }] = phase
    end
  end
  return function(time)
    for node, phase in pairs(swaying) do
      local gust, flutter = 2 * math.pi * (time * gust_speed / gust_length - phase / phases), 7 * time + 2 * phase
      local lean = 0.4 + 0.35 * math.sin(gust) + 0.12 * math.sin(2.3 * gust + phase)
      node.weights = { lean, math.cos(flutter), math.sin(flutter) }
    end
  end
end

return meadow
