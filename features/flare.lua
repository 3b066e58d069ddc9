-- Lens flare: light reflected between the elements of a lens forms ghosts, defocused and tinted copies of each bright
-- spot, on the line through the picture's centre.
local common = require("@builtin::systems.effects.common")
local glow = require("@builtin::systems.effects.glow")

local rows = 100 -- The least that the ghosts are drawn with.

local defocus = common.program [[
  void compute(ivec2 texel) {
    int reach = int(radius + 1.0);
    vec4 sum = vec4(0.0);
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        // The distance from the middle of a six-bladed iris.
        vec2 p = abs(vec2(x, y));
        float weight = unit(radius + 0.5 - max(p.y, dot(p, vec2(0.866, 0.5))));
        sum += weight * vec4(at(src, texel + ivec2(x, y)).rgb, 1.0);
      }
    }
    imageStore(dst, texel, sum / sum.a);
  } ]]

local reflect = common.program [[
  // `p` is in texels from the centre. A ghost fades as its source nears the frame, so that it never pops in.
  vec3 source(vec2 p) {
    vec2 fade = smoothstep(0.0, 0.15, 1.0 - abs(p) / centre);
    return between(src, centre + p).rgb * (fade.x * fade.y);
  }

  // The tint of a lens coating, and the magnification: a negative one lies across the centre.
  const vec4 ghosts[6] = {
    vec4(0.3, 0.6, 1.0, -1.7), vec4(0.4, 1.0, 0.6, -1.0), vec4(1.0, 0.6, 0.25, -0.6),
    vec4(0.8, 0.4, 1.0, -0.3), vec4(1.0, 0.8, 0.4, 0.45), vec4(1.0, 0.4, 0.3, 1.45) };

  void compute(ivec2 texel) {
    vec2 p = vec2(texel) + 0.5 - centre;
    vec3 sum = vec3(0.0);
    // A larger ghost is dimmer.
    for (int i = 0; i < 6; ++i) sum += source(p / ghosts[i].w) * ghosts[i].rgb / (0.5 + ghosts[i].w * ghosts[i].w);
    imageStore(dst, texel, vec4(sum, 0.0));
  } ]]

return {
  description = "Ghosts of the brightest lights, across the picture's centre.",
  parameters = { strength = 0.015, size = 0.04, threshold = 4, limit = 500 },
  render = function(ctx)
    local strength, size = common.number(ctx, "strength", 0, 1), common.number(ctx, "size", 0, 0.1)
    local bright = { threshold = common.number(ctx, "threshold", 0, 6e4), limit = common.number(ctx, "limit", 0, 6e4) }
    if strength == 0 then return end

    local count = 1
    while ctx.height >> count >= 2 * rows do count = count + 1 end
    local block = 1 << count
    local spots = glow.pyramid(ctx, "flare", bright, count)[count]
    local irises, ghosts = common.target("flare.irises", block), common.target("flare.ghosts", block)
    common.enqueue(ctx, "flare.defocus", {
      program = defocus, inputs = { src = spots }, storage = { dst = irises },
      parameters = { radius = size * ctx.height / block },
    })
    common.enqueue(ctx, "flare.ghosts", {
      program = reflect, inputs = { src = irises }, storage = { dst = ghosts },
      parameters = { centre = { ctx.width / block / 2, ctx.height / block / 2 } },
    })
    glow.add(ctx, "flare", bright, { src = ghosts, block = block, gain = strength, taken = 0 })
  end,
}
