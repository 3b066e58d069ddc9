-- A room lit by the sun through its window, the sky, a glowing strip and a lamp. Bake it before drawing it:
--   tripod bake examples/lightmap/room.lua -o examples/lightmap/room.lightmap --resolution 256
--   tripod capture examples/lightmap/room.lua --pass final,lightmap -o {pass}.png
scene.settings { lightmap = "room.lightmap" }
scene.environment { background = "#b8d0f0" }
scene.camera { eye = { 0.9, 1.5, 2.7 }, target = { -0.4, 0.95, -1 }, fov = 55 }
scene.light { name = "sun", kind = "directional", direction = { 1, -0.75, -0.45 }, color = "#fff0d8", intensity = 14 }

local plaster = scene.material { baseColor = 0.75, roughness = 0.9 }

-- A box between two corners.
local function block(name, low, high, material)
  local size, position = {}, {}
  for axis = 1, 3 do
    size[axis], position[axis] = high[axis] - low[axis], (high[axis] + low[axis]) / 2
  end
  return scene.box { name = name, size = size, position = position, material = material or plaster }
end

block("floor", { -2.2, -0.2, -2.2 }, { 2.2, 0, 3.2 }, { baseColor = "#c9a27a", roughness = 0.45 })
block("ceiling", { -2.2, 2.6, -2.2 }, { 2.2, 2.8, 3.2 })
block("back", { -2, 0, -2.2 }, { 2, 2.6, -2 })
block("front", { -2, 0, 3 }, { 2, 2.6, 3.2 })
block("right", { 2, 0, -2.2 }, { 2.2, 2.6, 3.2 }, { baseColor = "#4f9c8f", roughness = 0.9 })
block("sill", { -2.2, 0, -2.2 }, { -2, 0.8, 3.2 })
block("lintel", { -2.2, 2.2, -2.2 }, { -2, 2.6, 3.2 })
for _, pier in ipairs { { -2.2, -1.2 }, { -0.3, -0.15 }, { 0.75, 3.2 } } do
  block("pier", { -2.2, 0.8, pier[1] }, { -2, 2.2, pier[2] })
end

block("strip", { 0.3, 1.7, -2 }, { 1.5, 1.76, -1.9 }, { baseColor = 0, emissive = "#ff7a30", emissiveStrength = 12 })
scene.light { name = "lamp", kind = "spot", position = { -1.2, 2.4, -1.7 }, direction = { 0, -1, -0.1 }, intensity = 4 }

scene.box { name = "crate", size = 0.8, position = { 0.7, 0.4, -1.2 }, rotation = { 0, 25, 0 },
            material = { baseColor = "#c8433a", roughness = 0.7 } }
scene.sphere { name = "ball", radius = 0.4, position = { -0.7, 0.4, -0.6 }, material = { baseColor = 0.8, roughness = 0.25 } }

-- What moves is left out of the bake and is lit live. The lightmap view shows it in magenta.
local top = scene.torus { name = "top", radius = 0.16, tube = 0.05, position = { 0.7, 1.01, -1.2 },
                          material = { baseColor = "#ffc857", metallic = 1, roughness = 0.3 } }

function update(dt, time)
  top.rotation = { 90, 90 * time, 0 }
end
