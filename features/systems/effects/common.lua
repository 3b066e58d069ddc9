-- What the shipped effects share: their order, their reduced targets, checked parameters and a little GLSL.
local common = {}

-- As light meets them: the air, the shutter and the lens, then the film.
local order = { fog = 50, motion_blur = 10, dof = 20, flare = 30, bloom = 40, vignette = 50, grain = 60 }
-- These read the jittered depth, so temporal antialiasing must follow them. It would only blur the rest.
local finish_phase = { motion_blur = "finish", dof = "finish" }

---Enqueues one step of an effect, a compute pass unless it says otherwise. Steps run as enqueued.
---@param name string "effect" or "effect.step"
function common.enqueue(ctx, name, pass)
  local effect = name:match("^[^.]+")
  local is_air = effect == "fog"
  pass.name, pass.order, pass.kind = name, order[effect], pass.kind or "compute"
  pass.phase = (is_air or pass.kind == "geometry") and "afterLighting" or finish_phase[effect] or "afterAntialiasing"
  pass.atmospherics, pass.postProcessing = is_air, not is_air
  ctx.enqueue(pass)
end

local targets = {}

---The target of that name with one texel for each `block` x `block` pixels of the picture.
function common.target(name, block, format)
  name = block == 1 and name or name .. "/" .. block
  targets[name] = targets[name] or renderer.target { name = name, scale = 1 / block, format = format }
  return targets[name]
end

---Enqueues a pass that finds the depth of the nearest of `geometry`, which @scene.depth gives for opaque surfaces only.
function common.nearest_depth(ctx, name, geometry)
  targets[name] = targets[name] or renderer.target { name = name, format = "r32f", clear = math.huge }
  common.enqueue(ctx, name, {
    kind = "geometry", geometry = geometry, depth = "nearest", output = targets[name],
    material = "vec4 fragment(Surface s) { return vec4(s.depth); }",
  })
  return targets[name]
end

---The parameter `name`, which must lie from `least` to `most`; `automatic` if it is false.
function common.number(ctx, name, least, most, automatic)
  local value = ctx.parameters[name]
  if value == false and automatic then return automatic end
  if type(value) ~= "number" or not (value >= least and value <= most) then
    error(string.format("parameter %s must be a number from %g to %g, not %s", name, least, most, tostring(value)), 2)
  end
  return value
end

-- Functions that begin every program.
local prelude = [[
  float unit(float x) { return clamp(x, 0.0, 1.0); }
  float peak(vec3 c) { return max(c.r, max(c.g, c.b)); }
  vec4 at(sampler2D image, ivec2 pixel) { return texelFetch(image, pixel, 0); }
  // A broken pixel stays one pixel: it is not spread over its neighbours.
  vec4 finite(vec4 c) { return dot(abs(c), vec4(1.0)) < 1e30 ? c : vec4(0.0); }
  // Bilinear, at a position in texels.
  vec4 between(sampler2D image, vec2 position) { return texture(image, position / vec2(textureSize(image, 0))); }

  // Depth is sampled at the pixel's centre, but an antialiased silhouette also colours pixels whose centre it misses.
  // The nearest of a pixel and its diagonal neighbours keeps that fringe with its surface.
  float fringe_depth(sampler2D depths, inout ivec2 pixel) {
    const ivec2 centre = pixel, corners[4] = { ivec2(-1, -1), ivec2(1, -1), ivec2(-1, 1), ivec2(1, 1) };
    float nearest = at(depths, centre).x;
    for (int i = 0; i < 4; ++i) {
      float depth = at(depths, centre + corners[i]).x;
      // A slope is no silhouette.
      bool nearer = depth < 0.98 * nearest;
      nearest = nearer ? depth : nearest;
      pixel = nearer ? centre + corners[i] : pixel;
    }
    return nearest;
  }
]]

---A program that may call the functions of the prelude.
function common.program(source) return renderer.program { source = prelude .. source } end

local longest = common.program [[
  void compute(ivec2 tile) {
    int side = int(block), extra = int(margin);
    vec2 most = vec2(0.0);
    for (int y = -extra; y < side + extra; ++y) {
      for (int x = -extra; x < side + extra; ++x) {
        vec2 v = at(src, tile * side + ivec2(x, y)).xy;
        most = dot(v, v) > dot(most, most) ? v : most;
      }
    }
    imageStore(dst, tile, vec4(most, 0.0, 0.0));
  } ]]

---The longest xy in each tile of `side` texels of `src` and the eight tiles around it, which bounds the blur that can
---reach the tile: TileMax and NeighborMax of McGuire et al. (2012), whom motion_blur.lua cites.
---@param block integer The pixels across one texel of `src`.
function common.longest_nearby(ctx, effect, src, block, side)
  for _, step in ipairs { { ".tiles", block = side, margin = 0 }, { ".nearby", block = 1, margin = 1 } } do
    local dst = common.target(effect .. step[1], block * side)
    common.enqueue(ctx, effect .. step[1], {
      program = longest, inputs = { src = src }, storage = { dst = dst },
      parameters = { block = step.block, margin = step.margin },
    })
    src = dst
  end
  return src
end

return common
