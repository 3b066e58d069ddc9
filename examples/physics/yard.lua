-- A ball rolls down a ramp into a stack of crates, while a paddle sweeps the yard and a lamp watches the gate.
--   tripod view examples/physics/yard.lua
--   tripod capture examples/physics/yard.lua --frames 100 --pass final,physics,physics_context --sheet -o yard.png
local stone = scene.material { baseColor = "#b9b4a8", roughness = 0.9 }
local wood = scene.material { baseColor = "#b07a45", roughness = 0.7 }
local steel = scene.material { baseColor = "#c8ccd2", metallic = 1, roughness = 0.3 }
local paint = scene.material { baseColor = "#3f7f8c", roughness = 0.5 }
local lamp = scene.material { baseColor = "#402020" }

scene.box { name = "ground", size = { 14, 0.4, 9 }, position = { 0, -0.2, 0 }, material = stone, body = "static" }
scene.box { name = "wall", size = { 14, 2, 0.3 }, position = { 0, 1, -4.35 }, material = stone, body = "static" }
scene.box { name = "ramp", size = { 5, 0.2, 1.8 }, position = { -4.3, 0.85, 0 }, rotation = { 0, 0, -22 },
            material = paint, body = "static" }
for step = 1, 4 do
  scene.box { name = "step " .. step, size = { 2, 0.2 * step, 0.45 }, position = { 5.4, 0.1 * step, -2.15 - 0.45 * step },
              material = stone, body = "static" }
end

scene.sphere { name = "ball", radius = 0.5, position = { -5.9, 2.15, 0 }, material = steel,
               body = { mass = 60, velocity = { 2.5, -1, 0 } } }
for row = 0, 3 do
  for column = 0, 3 - row do
    scene.box { name = "crate", size = 0.6, position = { 0.6, 0.3 + 0.6 * row, 0.66 * (column - (3 - row) / 2) },
                material = wood, body = { mass = 3 } }
  end
end
scene.capsule { name = "buoy", radius = 0.3, height = 0.8, position = { -2.4, 2.5, 3 }, rotation = { 0, 0, 60 },
                material = { baseColor = "#d04030" }, body = { mass = 2, restitution = 0.4 } }
scene.cone { name = "cone", radius = 0.4, height = 0.9, position = { 4.4, 0.46, 3 }, material = { baseColor = "#e8a020" },
             body = "dynamic" }
scene.torus { name = "ring", radius = 0.8, tube = 0.2, position = { -2, 1, -3 }, rotation = { 90, 0, 0 },
              material = steel, body = "static" }

local paddle = scene.box { name = "paddle", size = { 2.4, 0.5, 0.25 }, position = { 1.6, 0.3, 3 }, material = paint,
                           body = "kinematic" }

-- A mistake for physics_context to find: this collider is too short, and stands beside its pillar.
scene.cylinder { name = "pillar", radius = 0.4, height = 2.6, position = { 1.6, 1.3, -3.1 }, material = stone,
                 collider = { shape = "box", size = { 0.8, 1.6, 0.8 }, offset = { 0.5, -0.5, 0 } } }

local gate = scene.node { name = "gate", position = { 3.6, 1, 0 }, body = "sensor",
                          collider = { shape = "box", size = { 1.4, 2, 3 } } }
scene.sphere { name = "lamp", radius = 0.2, position = { 3.6, 2.3, -4.35 }, material = lamp }

scene.light { kind = "directional", direction = { -1, -2, -1.5 }, intensity = 1.5 }
scene.camera { eye = { 2.5, 7, 12.5 }, target = { 0, 0, 0 }, fov = 38 }

function update(dt, time)
  paddle.rotation = { 0, 70 * time, 0 }
  lamp.emissive = #gate:inside() > 0 and { 4, 0.3, 0.2 } or { 0, 0, 0 }
end
