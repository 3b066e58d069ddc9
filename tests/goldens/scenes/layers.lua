-- One ball for each of the material's optional layers.
local materials = {
  { name = "clearcoat", baseColor = "#a01020", roughness = 0.7, clearcoat = 1 },
  { name = "sheen", baseColor = "#201040", roughness = 1, sheenColor = "#e0a0ff", sheenRoughness = 0.4 },
  { name = "iridescence", baseColor = 0.3, metallic = 1, roughness = 0.2, iridescence = 1, iridescenceIor = 1.8 },
  { name = "anisotropy", baseColor = 0.8, metallic = 1, roughness = 0.25, anisotropy = 0.9 },
  { name = "specular", baseColor = 0.02, roughness = 0.2, ior = 2.4, specularColor = "#40ff80" },
  { name = "emissive", baseColor = 0.05, emissive = "#ff6010", emissiveStrength = 0.7 },
}
for index, material in ipairs(materials) do
  local column, row = (index - 1) % 3, (index - 1) // 3
  scene.sphere { name = material.name, position = { 1.15 * (column - 1), 0.55 - 1.1 * row, 0 }, material = material }
end
scene.camera { eye = { 0, 0, 6 }, target = { 0, 0, 0 }, ortho = 2.4 }
