-- Roughness rises to the right, for a metal above and a dielectric below.
for column = 0, 3 do
  local x, roughness = 1.1 * column - 1.65, 0.05 + 0.3 * column
  scene.sphere {
    name = "metal " .. column, position = { x, 0.6, 0 },
    material = { baseColor = "#ffc857", metallic = 1, roughness = roughness },
  }
  scene.sphere {
    name = "plastic " .. column, position = { x, -0.6, 0 }, material = { baseColor = "#2a6fdb", roughness = roughness },
  }
end
scene.camera { eye = { 0, 0, 6 }, target = { 0, 0, 0 }, ortho = 3 }
