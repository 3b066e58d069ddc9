-- Shapes that hide one another, and two tiles that fight for one plane.
scene.plane { name = "floor", size = 4, material = { baseColor = 0.5 } }
scene.torus { name = "ring", segments = 12, position = { -1, 0.7, 0 }, rotation = { 70, 0, 20 }, material = { baseColor = "#e0a030" } }
scene.cone { name = "cone", segments = 10, position = { 0, 0.51, -0.6 }, material = { baseColor = "#30a080" } }
scene.box { name = "box", size = 0.8, position = { 1, 0.41, 0 }, rotation = { 0, 30, 0 }, material = { baseColor = "#5060d0" } }
scene.plane { name = "tile", size = 0.6, position = { -0.15, 0.05, 1 }, material = { baseColor = "#d04040" } }
scene.plane { name = "rival", size = 0.6, position = { 0.15, 0.05, 1 }, material = { baseColor = "#f0f0f0" } }
scene.camera { eye = { 0, 2, 3.6 }, target = { 0, 0.3, 0 } }
