-- Smooth noise, and the small sums that the level's shapes are made with.
local noise = {}

local lattice, period = {}, 3607
for i = 1, period + 457 do lattice[i] = lattice[i - period] or 2 * math.random() - 1 end

local floor = math.floor

---From -1 to 1, with features about a unit across.
function noise.at(x, y, z)
  local i, j, k = floor(x), floor(y), floor(z)
  local u, v, w = x - i, y - j, z - k
  u, v, w = u * u * (3 - 2 * u), v * v * (3 - 2 * v), w * w * (3 - 2 * w)
  local n, t = (i + 67 * j + 389 * k + 1) % period + 1, 1 - u
  local near = (lattice[n] * t + lattice[n + 1] * u) * (1 - v) + (lattice[n + 67] * t + lattice[n + 68] * u) * v
  n = n + 389
  local far = (lattice[n] * t + lattice[n + 1] * u) * (1 - v) + (lattice[n + 67] * t + lattice[n + 68] * u) * v
  return near * (1 - w) + far * w
end

---Several octaves of it.
function noise.rough(x, y, z, octaves)
  local sum, weight = 0, 0.65
  for _ = 1, octaves do
    sum = sum + weight * noise.at(x, y, z)
    x, y, z, weight = 1.6 * x + 1.2 * z + 5.2, 2 * y + 1.3, 1.6 * z - 1.2 * x, weight / 2
  end
  return sum
end

function noise.between(low, high) return low + (high - low) * math.random() end

function noise.pick(list) return list[math.random(#list)] end

---Eases from 0 to 1 as x goes from `from` to `to`.
function noise.step(from, to, x)
  local t = (x - from) / (to - from)
  return t <= 0 and 0 or t >= 1 and 1 or t * t * (3 - 2 * t)
end

---Between two vectors or colours, times `gain`.
function noise.mix(a, b, t, gain)
  gain = gain or 1
  return { gain * (a[1] + (b[1] - a[1]) * t), gain * (a[2] + (b[2] - a[2]) * t), gain * (a[3] + (b[3] - a[3]) * t) }
end

return noise
