-- Aerial perspective: with distance, blue light first and then the rest gives way to the light of the horizon behind.
local air = require("@builtin::systems.effects.air")
local common = require("@builtin::systems.effects.common")

-- Extinction by molecules goes as the inverse fourth power of the wavelength: here 680, 550 and 440 nm.
local molecules = { 0.428, 1, 2.441 }

local transmit = common.program(air.glsl .. [[
  void compute(ivec2 pixel) {
    float depth = shown_depth(pixel);
    // The environment has come through its own air already.
    imageStore(dst, pixel, vec4(isinf(depth) ? 1.0 : exp(-depth * length(ray_at(uv_of(pixel))) / range)));
  } ]])

local veil = air.veil_program [[
  #define tinted(t) pow(max(t, 1e-30), spectrum)

  vec3 air_light(vec3 direction) {
    direction.y = max(direction.y, 0.03);
    return by_environment > 0.0 ? environment_radiance(direction, 0.2) : color;
  } ]]

return {
  description = "Fades what is far into the light of the horizon.",
  parameters = { distance = false, blueness = 0.6, color = false },
  render = function(ctx)
    local range = common.number(ctx, "distance", 1e-12, 1e12, 4 * air.beyond(ctx, 1))
    local blueness, color = common.number(ctx, "blueness", 0, 1), common.color(ctx, "color")
    local spectrum = {}
    for i, share in ipairs(molecules) do spectrum[i] = 1 + blueness * (share - 1) end

    local clarity = air.measure(ctx, "aerial", { program = transmit, parameters = { range = range } })
    air.veil(ctx, "aerial", clarity, {
      program = veil, parameters = { spectrum = spectrum, color = color or { 0, 0, 0 }, by_environment = not color },
    })
  end,
}
