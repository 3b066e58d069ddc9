-- Thin, solid, frosted and tinted glass before a striped wall.
for stripe = -9, 9 do
  scene.box {
    scale = { 0.3, 4, 0.1 }, position = { 0.3 * stripe, 0, -1 },
    material = { baseColor = stripe % 2 == 0 and "#f0f0e8" or "#d04830", unlit = true },
  }
end
local glasses = {
  { name = "thin", roughness = 0, baseColor = "#b0d8ff" },
  { name = "solid", roughness = 0, thickness = 0.4 },
  { name = "frosted", roughness = 0.45, thickness = 0.4 },
  { name = "tinted", roughness = 0, thickness = 0.4, attenuationColor = "#40c070", attenuationDistance = 0.6 },
}
for index, glass in ipairs(glasses) do
  glass.transmission = 1
  local column, row = (index - 1) % 2, (index - 1) // 2
  scene.sphere { name = glass.name, position = { 1.4 * column - 0.7, 0.55 - 1.1 * row, 0 }, material = glass }
end
scene.camera { eye = { 0, 0, 4.5 }, target = { 0, 0, 0 }, fov = 30 }
