-- Height fog: its density is even up to a base and falls exponentially above, so the optical depth along a ray has a
-- closed form.
local air = require("@builtin::systems.effects.air")
local common = require("@builtin::systems.effects.common")

local overcast = { 0.5, 0.56, 0.64 }

-- Heights are in units of `falloff`, above the base.
local transmit = common.program(air.glsl .. [[
  void compute(ivec2 pixel) {
    vec2 uv = uv_of(pixel);
    vec3 ray = ray_at(uv);
    float depth = shown_depth(pixel);
    if (isinf(depth)) depth = backdrop / length(ray);
    float start = eye_height + offset_at(uv, 0.0).y / falloff, rise = ray.y * depth / falloff;
    imageStore(dst, pixel, vec4(exp(-density * depth * length(ray) * mean_density(start, rise))));
  } ]])

local veil = air.veil_program [[
  vec3 air_light(vec3 direction) {
    vec3 ambient = color;
    if (by_environment > 0.0) {
      ambient = 0.5 * (environment_irradiance(direction) + environment_irradiance(vec3(0, 1, 0)));
    }
    return ambient + sunlight * frame.sun_color * scattering(dot(direction, frame.sun_direction), 0.5);
  } ]]

return {
  description = "Fog that lies low and thins with height.",
  parameters = { density = false, base = false, falloff = false, backdrop = false, color = false, sunlight = false },
  render = function(ctx)
    local bounds, radius = ctx.bounds, air.radius(ctx)
    local density = common.number(ctx, "density", 0, 1e12, 0.6 / radius)
    local base = common.number(ctx, "base", -1e12, 1e12, bounds.min[2])
    local falloff = common.number(ctx, "falloff", 1e-12, 1e12, math.max(bounds.max[2] - bounds.min[2], radius / 5) / 4)
    local backdrop = common.number(ctx, "backdrop", 0, 1e12, air.beyond(ctx, 2))
    local color = common.color(ctx, "color")
    local sunlight = common.number(ctx, "sunlight", 0, 1, color and 0 or 0.5)
    if density == 0 then return end

    local clarity = air.measure(ctx, "fog", {
      program = transmit,
      parameters = {
        density = density, backdrop = backdrop, falloff = falloff, eye_height = (ctx.camera.eye[2] - base) / falloff,
      },
    })
    air.veil(ctx, "fog", clarity, {
      program = veil,
      parameters = { color = color or overcast, by_environment = not color and ctx.sun ~= nil, sunlight = sunlight },
    })
  end,
}
