-- What the shipped effects share: their order, their reduced targets, checked parameters and a little GLSL.
local common = {}

local function is_air(order) return { phase = "afterLighting", order = order, atmospherics = true } end
local function is_finish(phase, order) return { phase = phase, order = order, postProcessing = true } end

-- As light meets them: the air, the shutter and the lens, then the film. Temporal antialiasing must follow the two
-- that read the jittered depth, and would only blur the rest.
local effects = {
  reflections = { order = 20 },
  aerial = is_air(30), sky = is_air(40), fog = is_air(50), shafts = is_air(60),
  motion_blur = is_finish("finish", 10), dof = is_finish("finish", 20),
  flare = is_finish("afterAntialiasing", 30), bloom = is_finish("afterAntialiasing", 40),
  vignette = is_finish("afterAntialiasing", 50), grain = is_finish("afterAntialiasing", 60),
}

---Enqueues one step of an effect: a compute pass in the effect's place, unless it says otherwise.
---Steps run as enqueued.
---@param name string "effect" or "effect.step"
function common.enqueue(ctx, name, pass)
  pass.name, pass.kind = name, pass.kind or "compute"
  if pass.kind == "geometry" then pass.phase = "afterLighting" end
  for field, value in pairs(effects[name:match("^[^.]+")]) do pass[field] = pass[field] or value end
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

---The parameter `name`, which may be a grey level or sRGB "#RRGGBB", as linear { r, g, b }; `automatic` if it is false.
function common.color(ctx, name, automatic)
  local given, color = ctx.parameters[name] or automatic, {}
  if not given then return nil end
  for i = 1, 3 do
    color[i] = type(given) == "table" and given[i] or given
    if type(given) == "string" and given:match("^#%x%x%x%x%x%x$") then
      local encoded = tonumber(given:sub(2 * i, 2 * i + 1), 16) / 255
      color[i] = encoded <= 0.04045 and encoded / 12.92 or math.pow((encoded + 0.055) / 1.055, 2.4)
    end
    if type(color[i]) ~= "number" then
      error(string.format('parameter %s must be { r, g, b }, a grey level or "#RRGGBB"', name), 2)
    end
  end
  return color
end

-- Functions that begin every program.
local prelude = [[
  float unit(float x) { return clamp(x, 0.0, 1.0); }
  float peak(vec3 c) { return max(c.r, max(c.g, c.b)); }
  // To the nearest, for |v| < 2^22, and far quicker than ivec2(v) on the software device.
  ivec2 whole(vec2 v) { precise vec2 shifted = v + 12582912.0; return floatBitsToInt(shifted) - 0x4b400000; }
  vec4 at(sampler2D image, ivec2 pixel) { return texelFetch(image, pixel, 0); }
  // A broken pixel stays one pixel: it is not spread over its neighbours.
  vec4 finite(vec4 c) { return dot(abs(c), vec4(1.0)) < 1e30 ? c : vec4(0.0); }
  // Bilinear, at a position in texels.
  vec4 between(sampler2D image, vec2 position) { return texture(image, position / vec2(textureSize(image, 0))); }

  vec2 uv_of(ivec2 pixel) { return (vec2(pixel) + 0.5) / frame.size; }
  vec3 ray_at(vec2 uv) { return frame.rays * vec3(uv, 1.0); }
  // From the eye to the point at this depth.
  vec3 offset_at(vec2 uv, float depth) { return frame.origins * vec3(uv, 1.0) + ray_at(uv) * depth; }

  // Henyey and Greenstein's phase function: the light scattered into a steradian, by its mean cosine `g`.
  float scattering(float cosine, float g) {
    float d = 1.0 + g * g - 2.0 * g * cosine;
    return 0.0795775 * (1.0 - g * g) / (d * sqrt(d));
  }

  // Each of 0 to 15 once in any 4 x 4 pixels, and the weights of a 5 x 5 filter that counts each of them alike.
  float interleaved(ivec2 p) {
    return float(((p.x ^ p.y) & 1) << 3 | (p.y & 1) << 2 | ((p.x ^ p.y) & 2) | (p.y & 2) >> 1);
  }
  float interleaved_weight(ivec2 step) { return (abs(step.x) == 2 ? 0.5 : 1.0) * (abs(step.y) == 2 ? 0.5 : 1.0); }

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
---reach the tile.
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
