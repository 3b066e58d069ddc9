-- The stone's material: a tile of grain and pits, as colour and as relief.
local side = 256

---Adds noise that repeats with the tile, and has `columns` x `rows` features, to `field`.
local function add_octave(field, columns, rows, weight)
  local lattice, left, share = {}, {}, {}
  for i = 0, columns * rows - 1 do lattice[i] = weight * (2 * math.random() - 1) end
  for x = 1, side do left[x], share[x] = math.modf((x - 1) * columns / side) end
  for y = 0, side - 1 do
    local row, down = math.modf(y * rows / side)
    local line, above, below = {}, math.tointeger(row) * columns, math.tointeger(row + 1) % rows * columns
    for i = 0, columns do line[i] = lattice[above + i % columns] * (1 - down) + lattice[below + i % columns] * down end
    for x = 1, side do
      local i, from = y * side + x, line[left[x]]
      field[i] = (field[i] or 0) + from + (line[left[x] + 1] - from) * share[x]
    end
  end
end

local function field_of(octaves)
  local field = {}
  for _, octave in ipairs(octaves) do add_octave(field, table.unpack(octave)) end
  return field
end

local relief = field_of { { 7, 13, 0.6 }, { 19, 37, 0.45 }, { 47, 71, 0.35 }, { 128, 128, 0.2 } }
local lichen = field_of { { 6, 7, 0.6 }, { 17, 19, 0.45 }, { 61, 59, 0.4 } }

-- What lies below a level is eaten into a pit.
for i, height in ipairs(relief) do relief[i] = height + 2.5 * math.min(height + 0.4, 0) end

local colors, normals = {}, {}
for i, height in ipairs(relief) do
  local tone, crust = math.min(0.9 + 0.11 * height, 1), math.min(math.max(5 * lichen[i] - 1.7, 0), 1)
  colors[i] = tone * (1 - 0.23 * crust)
  local right, below = relief[i % side == 0 and i - side + 1 or i + 1], relief[(i + side - 1) % #relief + 1]
  local x, y = 0.55 * (height - right), 0.55 * (below - height)
  local scale = 0.5 / math.sqrt(x * x + y * y + 1)
  normals[3 * i - 2], normals[3 * i - 1], normals[3 * i] = 0.5 + scale * x, 0.5 + scale * y, 0.5 + scale
end

return scene.material {
  name = "limestone", roughness = 0.85, specular = 0.4,
  baseColorTexture = { size = { side, side }, pixels = colors },
  normalTexture = { size = { side, side }, pixels = normals },
}
