-- Three translucent panes pass through one another, so no order of whole panes is right.
scene.sphere { name = "ball", radius = 0.35, position = { 0, 0, -0.9 }, material = { baseColor = 0.9 } }
for index, color in ipairs { { 1, 0, 0, 0.5 }, { 0, 1, 0, 0.5 }, { 0, 0, 1, 0.5 } } do
  scene.box {
    name = "pane " .. index, scale = { 2.4, 0.8, 0.001 }, position = { 0, 0.25 * (index - 2), 0 },
    rotation = { 0, 35 * (index - 2), 0 }, material = { baseColor = color, unlit = true },
  }
end
scene.camera { eye = { 0, 0.6, 3 }, target = { 0, 0, 0 } }
