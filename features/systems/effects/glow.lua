-- The light above a threshold as a pyramid, and the way that such light returns to the picture. Halving with 1 3 3 1
-- and doubling bilinearly both tend to a quadratic B-spline, and neither gains nor loses light.
local common = require("@builtin::systems.effects.common")
local glow = {}

local excess = [[
  // The light above `threshold`, eased in from half of it, and no more than `limit`.
  vec3 excess(vec4 color) {
    vec3 light = max(finite(color).rgb, 0.0);
    float brightest = peak(light), knee = clamp(brightest - 0.5 * threshold, 0.0, threshold);
    float above = max(brightest - threshold, knee * knee / max(2.0 * threshold, 1e-20));
    return light * (min(above, limit) / max(brightest, 1e-20));
  }
]]

local extract = common.program(excess .. [[
  void compute(ivec2 texel) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) sum += excess(at(src, 2 * texel + ivec2(i & 1, i >> 1)));
    imageStore(dst, texel, vec4(0.25 * sum, 0.0));
  } ]])

local halve = common.program [[
  vec4 row(ivec2 p) {
    return at(src, p - ivec2(1, 0)) + 3.0 * (at(src, p) + at(src, p + ivec2(1, 0))) + at(src, p + ivec2(2, 0));
  }

  void compute(ivec2 texel) {
    ivec2 p = 2 * texel;
    vec4 sum = row(p - ivec2(0, 1)) + 3.0 * (row(p) + row(p + ivec2(0, 1))) + row(p + ivec2(0, 2));
    imageStore(dst, texel, sum / 64.0);
  } ]]

local composite = common.program(excess .. [[
  void compute(ivec2 pixel) {
    vec4 color = imageLoad(picture, pixel);
    vec3 light = gain * between(src, (vec2(pixel) + 0.5) / block).rgb;
    // The finish gives a glow over nothing its own coverage. A partly covered pixel must gain the same, or the tone
    // curve would hold it to its coverage and draw a dark line around the silhouette.
    float alpha = color.a > 0.0 ? color.a + (1.0 - color.a) * unit(peak(light)) : 0.0;
    imageStore(picture, pixel, vec4(color.rgb - taken * excess(color) + light, alpha));
  } ]])

---Enqueues the pyramid, and returns its levels; a texel of level k is 2^k pixels across.
---@param bright { threshold: number, limit: number }
function glow.pyramid(ctx, effect, bright, count)
  local levels = {}
  for k = 1, count do
    levels[k] = common.target(effect, 1 << k)
    common.enqueue(ctx, k == 1 and effect .. ".extract" or effect .. ".halve" .. k, {
      program = k == 1 and extract or halve, parameters = k == 1 and bright or nil,
      inputs = { src = levels[k - 1] or "@scene.color" }, storage = { dst = levels[k] },
    })
  end
  return levels
end

---Adds `gain` times `src`, of `block` pixels a texel, to the picture, less the share `taken` of its bright light.
function glow.add(ctx, effect, bright, light)
  common.enqueue(ctx, effect .. ".add", {
    program = composite, inputs = { src = light.src }, storage = { picture = "@scene.color" },
    parameters = {
      threshold = bright.threshold, limit = bright.limit, block = light.block, gain = light.gain, taken = light.taken,
    },
  })
end

return glow
