-- Builds meshes, and places copies of them. All the copies of a mesh are one node.
local shape = {}
shape.__index = shape

local placed = {}

function shape.new(name, material)
  local new = { name = name, material = material, positions = {}, colors = {}, uvs = {}, indices = {}, copies = {} }
  return setmetatable(new, shape)
end

---Returns the new vertex's index.
function shape:vertex(position, color, uv)
  local index = #self.positions + 1
  self.positions[index], self.colors[index], self.uvs[index] = position, color, uv
  return index
end

function shape:triangle(a, b, c)
  local indices, n = self.indices, #self.indices
  indices[n + 1], indices[n + 2], indices[n + 3] = a, b, c
end

---A sheet of quads. `point(u, v)` gives a position, a colour and perhaps a uv. From 0 to 1, u runs right and v up, seen
---from outside. A `closed` sheet joins its right side to its left.
function shape:sheet(columns, rows, point, closed)
  local first, width = #self.positions + 1, closed and columns or columns + 1
  for row = 0, rows do
    for column = 0, width - 1 do self:vertex(point(column / columns, row / rows)) end
  end
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      local a, b = first + row * width + column, first + row * width + (column + 1) % width
      self:triangle(a, b, b + width)
      self:triangle(a, b + width, a + width)
    end
  end
  return self
end

---Each vertex's normal is the sum of its triangles', by area.
local function smooth_normals(positions, indices)
  local normals = {}
  for i = 1, #positions do normals[i] = { 0, 1e-12, 0 } end
  for i = 1, #indices, 3 do
    local a, b, c = positions[indices[i]], positions[indices[i + 1]], positions[indices[i + 2]]
    local ux, uy, uz, vx, vy, vz = b[1] - a[1], b[2] - a[2], b[3] - a[3], c[1] - a[1], c[2] - a[2], c[3] - a[3]
    for corner = i, i + 2 do
      local n = normals[indices[corner]]
      n[1], n[2], n[3] = n[1] + uy * vz - uz * vy, n[2] + uz * vx - ux * vz, n[3] + ux * vy - uy * vx
    end
  end
  return normals
end

function shape:mesh(morphs)
  return renderer.mesh {
    triangles = self.positions, indices = self.indices, colors = self.colors, uvs = self.uvs, morphs = morphs,
    normals = self.normals or smooth_normals(self.positions, self.indices),
  }
end

---@param copy { position: number[]?, rotation: number[]?, scale: number|number[]? }
function shape:place(copy)
  if #self.copies == 0 then placed[#placed + 1] = self end
  self.copies[#self.copies + 1] = copy
end

---Adds all that has been placed to the scene.
function shape.add_all()
  for _, each in ipairs(placed) do
    scene.mesh { name = each.name, mesh = each:mesh(), material = each.material, instances = each.copies }
  end
end

return shape
