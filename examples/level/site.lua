-- The plan of the site. The temple and the pool share an axis: `along` it runs away from the eye, and `across` it to
-- the right.
local site = {
  yaw = 66, -- Of that axis, in degrees from +X toward -Z.
  pool = { along = { -8.2, 13 }, across = { 4.2, 12.4 }, level = -0.08 },
  temple = { along = { -4.6, 22 }, across = { -8, 1.9 } },
  rotunda = { x = 13.5, z = -32, radius = 4.6 },
}

local origin, c, s = { x = -9.6, z = -15.4 }, math.cos(math.rad(site.yaw)), math.sin(math.rad(site.yaw))

---Returns x and z.
function site.to_world(along, across) return origin.x + c * along + s * across, origin.z - s * along + c * across end

---How far a point lies outside the pool or the temple; negative inside.
function site.outside(area, x, z)
  local along, across = c * (x - origin.x) - s * (z - origin.z), s * (x - origin.x) + c * (z - origin.z)
  return math.max(area.along[1] - along, along - area.along[2], area.across[1] - across, across - area.across[2])
end

---How far a point lies from anything built.
function site.clearance(x, z)
  local rotunda = math.sqrt((x - site.rotunda.x) ^ 2 + (z - site.rotunda.z) ^ 2) - site.rotunda.radius
  return math.min(site.outside(site.pool, x, z) - 0.5, site.outside(site.temple, x, z), rotunda)
end

return site
