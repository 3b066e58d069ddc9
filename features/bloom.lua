-- Bloom: a share of the bright light is taken from where it is and scattered, equally into each of five octaves of
-- blur, which approximates the inverse-square veil of a lens. The pyramid is summed on the way back up.
local common = require("@builtin::systems.effects.common")
local glow = require("@builtin::systems.effects.glow")

local octaves = 5

local double = common.program [[
  void compute(ivec2 texel) {
    vec4 wider = between(src, 0.5 * vec2(texel) + 0.25);
    imageStore(dst, texel, shares.x * imageLoad(dst, texel) + shares.y * wider);
  } ]]

---Each level's share of the scattered light, and their sum: an octave finer than the first level stays where it is.
local function level_shares(radius_in_pixels)
  local widest = math.log(math.max(radius_in_pixels, 1), 2)
  local shares, sum = {}, 0
  for k = 1, math.max(math.ceil(widest), 2) do
    shares[k] = math.max(math.min(k, widest) - math.max(k - 1, widest - octaves), 0) / octaves
    sum = sum + shares[k]
  end
  return shares, sum
end

return {
  description = "Scatters bright light into a soft glow.",
  parameters = { strength = 0.5, radius = 0.08, threshold = 0.8, limit = 200 },
  render = function(ctx)
    local strength = common.number(ctx, "strength", 0, 1)
    local shares, scattered = level_shares(common.number(ctx, "radius", 0, 1) * ctx.height)
    local bright = { threshold = common.number(ctx, "threshold", 0, 6e4), limit = common.number(ctx, "limit", 0, 6e4) }
    if strength == 0 then return end

    local levels = glow.pyramid(ctx, "bloom", bright, #shares)
    for k = #levels - 1, 1, -1 do
      common.enqueue(ctx, "bloom.double" .. k, {
        program = double, inputs = { src = levels[k + 1] }, storage = { dst = levels[k] },
        parameters = { shares = { shares[k], k + 1 == #levels and shares[k + 1] or 1 } },
      })
    end
    glow.add(ctx, "bloom", bright, { src = levels[1], block = 2, gain = strength, taken = strength * scattered })
  end,
}
