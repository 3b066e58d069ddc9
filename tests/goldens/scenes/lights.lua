-- Each kind of light in its own colour, with no environment.
scene.environment { map = "none", background = "#000000" }
scene.plane { name = "floor", size = 5, material = { baseColor = 0.7, roughness = 0.8 } }
scene.sphere { name = "ball", position = { 0, 0.55, 0 }, material = { baseColor = 0.8, roughness = 0.3 } }
scene.light { kind = "directional", direction = { 1, -2, -1 }, color = "#6080ff", intensity = 0.6 }
scene.light { kind = "point", position = { -1.3, 0.5, 0.5 }, color = "#ff5020", intensity = 1.5 }
scene.light {
  kind = "spot", position = { 1.3, 2, 0.3 }, direction = { 0, -1, 0 }, color = "#60ff80", intensity = 8,
  innerCone = 12, outerCone = 22,
}
scene.camera { eye = { 0, 2.2, 3.6 }, target = { 0, 0.2, 0 } }
