-- Splats among meshes. Make tree.ply first: python make_tree.py tree.ply
scene.load("tree.ply", { name = "tree" })
scene.load("tree.ply", { name = "far tree", position = { -3.6, 0.9, -3.5 }, rotation = { 0, 130, 0 }, scale = 0.55 })
scene.load("tree.ply", { name = "small tree", position = { 3.1, 0.5, -2.6 }, rotation = { 0, 250, 0 }, scale = 0.45 })

local lacquer = scene.material { baseColor = "#d8402a", roughness = 0.4 }
local gate = scene.node { name = "gate", position = { 0.85, 0.05, 0.85 }, rotation = { 0, 25, 0 } }
for _, x in ipairs { -0.24, 0.24 } do
  scene.cylinder { parent = gate, position = { x, 0.35, 0 }, radius = 0.03, height = 0.7, material = lacquer }
end
scene.box { parent = gate, position = { 0, 0.56, 0 }, size = { 0.66, 0.04, 0.035 }, material = lacquer }
scene.box { parent = gate, position = { 0, 0.71, 0 }, size = { 0.8, 0.05, 0.08 }, material = { baseColor = "#2b2626" } }

scene.sphere { name = "glass", position = { -0.75, 0.36, 0.9 }, radius = 0.24,
               material = { transmission = 1, roughness = 0.02, thickness = 0.3 } }

scene.environment { background = "#a9c6de" }
scene.camera { eye = { 0.3, 1.6, 6.3 }, target = { 0, 0.72, 0 }, fov = 36 }
