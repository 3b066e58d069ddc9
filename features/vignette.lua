-- Vignette: light that meets the film at an angle is dimmed by that angle's cosine to the fourth power.
local common = require("@builtin::systems.effects.common")

local falloff = common.program [[
  vec4 fragment(vec2 uv) {
    vec2 p = (2.0 * uv - 1.0) * normalize(frame.size);
    float cosine_squared = 1.0 / (1.0 + corner_tangent_squared * dot(p, p));
    return vec4(vec3(cosine_squared * cosine_squared), 1.0);
  } ]]

return {
  description = "Darkens the picture towards its corners.",
  parameters = { strength = 0.5 },
  render = function(ctx)
    local strength = common.number(ctx, "strength", 0, 0.99)
    if strength == 0 then return end
    common.enqueue(ctx, "vignette", {
      kind = "fragment", program = falloff, blend = "multiply",
      parameters = { corner_tangent_squared = 1 / math.sqrt(1 - strength) - 1 },
    })
  end,
}
