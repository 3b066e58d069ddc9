-- Film grain: noise with a mean of one multiplies the light, so it suits any exposure and leaves an empty pixel empty.
-- The hash is the one published as pcg3d.
local common = require("@builtin::systems.effects.common")

local film = common.program [[
  uvec3 pcg3d(uvec3 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    v ^= v >> 16;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    return v;
  }

  // Bell-shaped, with mean 0 and variance 1: the sum of three uniform numbers.
  float noise(ivec2 cell) {
    uvec3 bits = pcg3d(uvec3(cell, uint(frame.index) + (uint(seed) << 16))) >> 8;
    return float(int(bits.x + bits.y + bits.z)) / 8388608.0 - 3.0;
  }

  void compute(ivec2 pixel) {
    vec2 p = vec2(pixel) / cell_size, f = fract(p);
    ivec2 cell = ivec2(p);
    vec4 weights = vec4(1.0 - f.x, f.x, 1.0 - f.x, f.x) * vec4(1.0 - f.yy, f.yy);
    vec4 corners = vec4(noise(cell), noise(cell + ivec2(1, 0)), noise(cell + ivec2(0, 1)), noise(cell + 1));
    // Weights of unit length keep the variance the same between cells, where a grid would otherwise show.
    float gain = max(1.0 + deviation * dot(normalize(weights), corners), 0.0);
    imageStore(picture, pixel, imageLoad(picture, pixel) * vec4(vec3(gain), 1.0));
  } ]]

return {
  description = "Film grain, new in each frame and the same in each run.",
  parameters = { strength = 0.045, size = 0.0014, seed = 0 },
  render = function(ctx)
    local strength, seed = common.number(ctx, "strength", 0, 1), common.number(ctx, "seed", 0, 65535)
    local pixels = common.number(ctx, "size", 0, 1) * ctx.height
    if strength == 0 then return end
    common.enqueue(ctx, "grain", {
      program = film, storage = { picture = "@scene.color" },
      -- A pixel that holds n x n grains averages them, to 1/n of the deviation.
      parameters = { cell_size = math.max(pixels, 1), deviation = strength * math.min(pixels, 1), seed = seed },
    })
  end,
}
