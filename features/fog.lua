-- Height fog: its density is even up to a base and falls exponentially above, so the optical depth along a ray has a
-- closed form (Wenzel, "Real-time Atmospheric Effects in Games", 2006).
local common = require("@builtin::systems.effects.common")

-- Heights are in units of `falloff`, above the base.
local transmit = common.program [[
  // The mean of min(exp(-h), 1) as h goes from `start` to `start + rise`, in a form that does not cancel.
  float mean_density(float start, float rise) {
    float low = start + min(rise, 0.0), below = unit(-low / max(abs(rise), 1e-20)), span = abs(rise) * (1.0 - below);
    return mix(exp(-max(low, 0.0)) * (span < 0.01 ? 1.0 - 0.5 * span : (1.0 - exp(-span)) / span), 1.0, below);
  }

  void compute(ivec2 pixel) {
    vec2 p = (2.0 * (vec2(pixel) + 0.5 - frame.jitter) - frame.size) / frame.size.y * vec2(1.0, -1.0);
    vec3 ray = vec3(p * tangent, 1.0);
    float depth = at(solids, pixel).x;
    if (isinf(depth)) depth = at(glass, pixel).x;
    // What fills a pixel and has no depth is the environment. What only tints one is finer than a pixel.
    if (isinf(depth)) depth = at(src, pixel).a > 0.999 ? backdrop / length(ray) : dot(frame.depth_range, vec2(0.5));
    float start = eye_height + dot(p * half_ortho, skyward.xy), rise = dot(ray, skyward) * depth;
    imageStore(dst, pixel, vec4(exp(-density * depth * length(ray) * mean_density(start, rise))));
  } ]]

local veil = common.program [[
  // An antialiased edge mixes two surfaces but has the depth of one. Where the pixel's colour lies between its
  // neighbours' tells how much of each it holds, and each part is dimmed by its own transmittance.
  vec4 edge_transmittance(vec4 light, float own, ivec2 a, ivec2 b, vec2 sides) {
    vec4 first = max(finite(at(src, a)), 0.0), second = max(finite(at(src, b)), 0.0), step = second - first;
    float by_depth = unit((own - sides.x) / (sides.y - sides.x)), doubt = 1e-3 * dot(light.rgb, light.rgb) + 1e-20;
    float share = (dot(light - first, step) + doubt * by_depth) / (dot(step, step) + doubt);
    share = clamp(share, 0.25 * by_depth, 0.75 + 0.25 * by_depth);
    first *= 1.0 - share;
    second *= share;
    return (first * sides.x + second * sides.y + 1e-20 * own) / (first + second + 1e-20);
  }

  void compute(ivec2 pixel) {
    vec4 light = at(src, pixel);
    if (light.a <= 0.0) return;
    float own = at(clarity, pixel).x;
    vec2 across = vec2(at(clarity, pixel - ivec2(1, 0)).x, at(clarity, pixel + ivec2(1, 0)).x);
    vec2 down = vec2(at(clarity, pixel - ivec2(0, 1)).x, at(clarity, pixel + ivec2(0, 1)).x);
    bool upright = abs(across.x - across.y) > abs(down.x - down.y);
    vec2 sides = upright ? across : down;
    ivec2 axis = upright ? ivec2(1, 0) : ivec2(0, 1);
    vec4 through = vec4(own);
    float jump = abs(sides.x - sides.y);
    if (jump > 0.01 && abs(sides.x + sides.y - 2.0 * own) > 0.5 * jump) {
      through = edge_transmittance(light, own, pixel - axis, pixel + axis, sides);
    }
    imageStore(picture, pixel, vec4(light.rgb * through.rgb + color * light.a * (1.0 - through.a), light.a));
  } ]]

---A colour as scene scripts write it: linear { r, g, b }, a grey level or sRGB "#RRGGBB".
local function linear_color(given)
  local color = {}
  for i = 1, 3 do
    color[i] = type(given) == "table" and given[i] or given
    if type(given) == "string" and given:match("^#%x%x%x%x%x%x$") then
      local encoded = tonumber(given:sub(2 * i, 2 * i + 1), 16) / 255
      color[i] = encoded <= 0.04045 and encoded / 12.92 or math.pow((encoded + 0.055) / 1.055, 2.4)
    end
    if type(color[i]) ~= "number" then error('parameter color must be { r, g, b }, a grey level or "#RRGGBB"', 2) end
  end
  return color
end

local function distance(a, b) return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2) end

---The world's up in the camera's right, up and forward, in `falloff`s a metre.
local function skyward(camera, falloff)
  local forward, up = camera.forward, camera.up
  return { (forward[3] * up[1] - forward[1] * up[3]) / falloff, up[2] / falloff, forward[2] / falloff }
end

return {
  description = "Fog that lies low and thins with height.",
  parameters = { density = false, base = false, falloff = false, backdrop = false, color = { 0.5, 0.56, 0.64 } },
  render = function(ctx)
    local bounds, camera = ctx.bounds, ctx.camera
    local radius = bounds.radius > 0 and bounds.radius or 1
    local density = common.number(ctx, "density", 0, 1e12, 0.6 / radius)
    local base = common.number(ctx, "base", -1e12, 1e12, bounds.min[2])
    local falloff = common.number(ctx, "falloff", 1e-12, 1e12, math.max(bounds.max[2] - bounds.min[2], radius / 5) / 4)
    local backdrop = common.number(ctx, "backdrop", 0, 1e12, distance(camera.eye, bounds.center) + 2 * radius)
    local color = linear_color(ctx.parameters.color)
    if density == 0 then return end

    local clarity = common.target("fog.transmittance", 1, "r32f")
    local glass = common.nearest_depth(ctx, "fog.glass", "@geometry.transparent")
    common.enqueue(ctx, "fog.transmit", {
      program = transmit, inputs = { solids = "@scene.depth", glass = glass, src = "@scene.color" },
      storage = { dst = clarity },
      parameters = {
        density = density, backdrop = backdrop,
        eye_height = (camera.eye[2] - base) / falloff, skyward = skyward(camera, falloff),
        tangent = camera.ortho and 0 or math.tan(math.rad(camera.fov) / 2), half_ortho = (camera.ortho or 0) / 2,
      },
    })
    common.enqueue(ctx, "fog.veil", {
      program = veil, inputs = { src = "@scene.color", clarity = clarity }, storage = { picture = "@scene.color" },
      parameters = { color = color },
    })
  end,
}
