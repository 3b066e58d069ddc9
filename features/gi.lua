-- Bounce light from a grid of probes that trace rays, after Majercik et al., "Dynamic Diffuse Global Illumination with
-- Ray-Traced Irradiance Fields" (2019). systems/bounce/ holds the programs.
local common = require("@builtin::systems.effects.common")
local probes = require("@builtin::systems.bounce.probes")
local transport = require("@builtin::systems.bounce.transport")

local batches, first_batches = 32, 8 -- As in probes.clock.
local first_moves, first_bounces = 2, 6

renderer.counter("gi_probes_placed", "Probes that took a place in open space: all in the first frame, unless things move.")
renderer.counter("gi_probes_buried", "Probes that were put out of use, because they are inside something.")
renderer.counter("gi_rays", "Rays that probes cast for light.")

local function corner(ctx, name)
  local given = ctx.parameters[name] or ctx.bounds[name]
  for axis = 1, 3 do
    if type(given) ~= "table" or type(given[axis]) ~= "number" or not (math.abs(given[axis]) < 1e30) then
      error("parameter " .. name .. " must be { x, y, z }", 2)
    end
  end
  return given
end

---The finest grid of cubic cells that overhangs the box with at most so many probes.
local function fit_grid(least, most, budget)
  local size = {}
  for axis = 1, 3 do
    size[axis] = most[axis] - least[axis]
    if size[axis] < 0 then error("parameter min must not exceed max on any axis", 2) end
  end
  local function counts_at(cell)
    local counts = {}
    for axis = 1, 3 do counts[axis] = math.ceil(size[axis] / cell + 0.6) + 1 end
    return counts, counts[1] * counts[2] * counts[3]
  end
  local cell = 3 * math.max(size[1], size[2], size[3], 1e-12)
  while select(2, counts_at(cell / 1.02)) <= budget and cell > 1e-15 do cell = cell / 1.02 end
  local counts, total = counts_at(cell)
  -- Off centre, since walls tend to stand at the centre and its simple fractions.
  local low = {}
  for axis = 1, 3 do low[axis] = least[axis] - ((counts[axis] - 1) * cell - size[axis]) * 0.47 end
  -- Those just under a floor can rise to stand on it.
  low[2] = least[2] - 0.29 * cell
  return { low = low, cell = cell, counts = counts }, total
end

local kept = {}

local function targets_for(total, rays, frame)
  local key = string.format("/%dx%d", total, rays)
  local function target(name, width, height, format)
    return renderer.target { name = "gi." .. name .. key, size = { width, height }, format = format, persistent = true }
  end
  kept[key] = kept[key] or {
    first_frame = frame, clock = target("clock", 1, 1, "rgba32f"), fan = target("fan", rays, 2),
    places = target("places", total, 1), planes = target("planes", 256, total),
    direct = target("direct", total, rays), albedos = target("albedos", total, rays),
    sums = target("sums", total + 1, 6 * batches), cubes = target("cubes", total + 1, 6),
  }
  return kept[key]
end

---Enqueues a step whose slots are named as its targets. Each carries on from the last frame's contents.
local function enqueue(ctx, targets, name, pass, reads, writes)
  pass.name, pass.kind, pass.phase = "gi." .. name, pass.kind or "compute", "lighting"
  pass.order, pass.inputs, pass.storage, pass.readsPrevious = -10, {}, {}, reads
  for _, slot in ipairs(reads) do pass.inputs[slot] = targets[slot] end
  for _, slot in ipairs(writes) do pass.storage[slot] = targets[slot] end
  ctx.enqueue(pass)
end

local function place_probes(ctx, targets, grid, total, may_move)
  enqueue(ctx, targets, "survey", {
    program = probes.survey, size = { 256, math.ceil(total / batches) }, parameters = grid, traceRays = true,
  }, { "clock", "places" }, { "planes" })
  enqueue(ctx, targets, "place", {
    program = probes.place, parameters = { low = grid.low, cell = grid.cell, counts = grid.counts, may_move = may_move },
    counters = { probes_placed = "gi_probes_placed", probes_buried = "gi_probes_buried" },
  }, { "clock", "planes" }, { "places" })
end

local function bounce(ctx, targets, grid, total)
  enqueue(ctx, targets, "bounce", {
    program = transport.bounce, size = { total + 1, batches // 4 }, parameters = { row_length = grid.counts[1] },
  }, { "clock", "fan", "direct", "albedos", "cubes" }, { "sums" })
  enqueue(ctx, targets, "gather", { program = transport.gather }, { "clock", "sums" }, { "cubes" })
end

return {
  description = "Light that bounces between surfaces, and shelter from the sky.",
  parameters = { probes = 2048, rays = 512, min = false, max = false },
  render = function(ctx)
    local budget = common.number(ctx, "probes", 8, 32000)
    local rays = batches * math.ceil(common.number(ctx, "rays", 64, 4096) / batches)
    if not (ctx.bounds.radius > 0) then return end
    local grid, total = fit_grid(corner(ctx, "min"), corner(ctx, "max"), budget)
    local targets = targets_for(total, rays, ctx.frame)
    local age = ctx.frame - targets.first_frame

    enqueue(ctx, targets, "tick", {
      program = transport.tick, traceRays = true,
      parameters = { layout_number = (grid.low[1] + 3 * grid.low[2] + 7 * grid.low[3]) / grid.cell * 1000 % 65536 },
    }, {}, { "clock" })
    enqueue(ctx, targets, "aim", { program = transport.aim }, {}, { "fan" })
    for moves_left = age == 0 and first_moves or 0, 0, -1 do place_probes(ctx, targets, grid, total, moves_left > 0) end
    enqueue(ctx, targets, "trace", {
      program = transport.trace, size = { total, rays // batches }, parameters = grid, traceRays = true,
      counters = { rays_traced = "gi_rays" },
    }, { "clock", "fan", "places", "planes" }, { "direct", "albedos" })
    for _ = 1, age == 0 and first_bounces or 1 do bounce(ctx, targets, grid, total) end

    local cast = (age + first_batches) * rays // batches
    enqueue(ctx, targets, "light", {
      kind = "lighting", program = transport.light, parameters = grid,
      unsettled = cast < rays and string.format("gi has %d of its %d rays a probe", cast, rays) or nil,
    }, { "places", "planes", "cubes" }, {})
  end,
}
