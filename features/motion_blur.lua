-- Motion blur: each pixel gathers along its own motion, and then what sweeps over it along the fastest motion nearby.
local common = require("@builtin::systems.effects.common")

-- xy is the sweep, the pixels moved to either side while the shutter is open; z is the depth, in octaves.
local measure = common.program [[
  void compute(ivec2 pixel) {
    ivec2 surface = pixel;
    float depth = fringe_depth(depths, surface);
    vec2 sweep = finite(at(motion, surface)).xy * frame.size * (0.5 * shutter);
    sweep *= min(longest / max(length(sweep), 1e-10), 1.0);
    imageStore(dst, pixel, vec4(sweep, log2(clamp(depth / frame.depth_range.y, 1e-9, 1e3)), 0.0));
  } ]]

local gather = common.program [[
  // Interleaved gradient noise, which turns the steps between taps into a fine, even pattern.
  float dither(vec2 p) { return fract(52.9829189 * fract(dot(p, vec2(0.06711056, 0.00583715)))); }

  // 1 for a tap that passes in front of this pixel: it is nearer, or about as near and faster.
  float in_front(vec3 tap, vec3 own) {
    return unit(16.0 * (own.z - tap.z) + clamp(length(tap.xy) - length(own.xy) - 1.0, -0.5, 1.0));
  }

  // The weighted sum of taps along `line`, to both sides. Each tap in front counts for `fronts` times the time that
  // it spends over this pixel, and each of the others for `others` times an equal share.
  vec4 sweep(vec2 centre, vec3 own, vec2 line, float fronts, float others, inout float total) {
    float reach = length(line), taps = min(2.0 * ceil(reach), most_taps), first = dither(centre), i = 0.0;
    vec4 sum = vec4(0.0);
    if (reach > 0.5) do {
      float along = 2.0 * (i + first) / taps - 1.0;
      ivec2 pixel = ivec2(centre + along * line);
      vec3 tap = at(sweeps, pixel).xyz;
      float speed = abs(dot(tap.xy, line)) / (reach * reach);
      float dwell = abs(along) <= speed ? 1.0 / max(speed, 1.0 / taps) : 0.0;
      float weight = mix(others, fronts * dwell, in_front(tap, own)) / taps;
      sum += weight * finite(at(src, pixel));
      total += weight;
    } while (++i < taps);
    return sum;
  }

  void compute(ivec2 pixel) {
    vec2 centre = vec2(pixel) + 0.5, fastest = at(nearby, ivec2(centre / tile)).xy;
    if (length(fastest) <= 0.5) return;
    vec3 own = at(sweeps, pixel).xyz;
    // Where everything nearby moves alike, one sweep serves for both layers.
    bool alike = distance(fastest, own.xy) < 0.25 + 0.2 * length(fastest);
    float total = 0.0, cover = 0.0;
    vec4 back = sweep(centre, own, own.xy, float(alike), 1.0, total);
    back = total > 0.0 ? back / total : at(src, pixel);
    vec4 front = sweep(centre, own, alike ? vec2(0.0) : fastest, 1.0, 0.0, cover);
    imageStore(picture, pixel, front / max(cover, 1.0) + back * unit(1.0 - cover));
  } ]]

return {
  description = "Blurs what moves across the picture while the shutter is open.",
  parameters = { shutter = 0.5, limit = 0.06, taps = 12 },
  render = function(ctx)
    local shutter, taps = common.number(ctx, "shutter", 0, 16), common.number(ctx, "taps", 2, 256)
    local longest = common.number(ctx, "limit", 0, 0.5) * ctx.height / 2
    if shutter == 0 or longest == 0 or ctx.frame == 0 then return end

    local sweeps, tile = common.target("motion_blur.sweeps", 1), math.max(math.ceil(longest), 4)
    common.enqueue(ctx, "motion_blur.measure", {
      program = measure, inputs = { motion = "@scene.motion", depths = "@scene.depth" }, storage = { dst = sweeps },
      parameters = { shutter = shutter, longest = longest },
    })
    local nearby = common.longest_nearby(ctx, "motion_blur", sweeps, 1, tile)
    common.enqueue(ctx, "motion_blur.gather", {
      program = gather, inputs = { src = "@scene.color", sweeps = sweeps, nearby = nearby },
      storage = { picture = "@scene.color" }, parameters = { tile = tile, most_taps = math.floor(taps) },
    })
  end,
}
