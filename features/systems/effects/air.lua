-- What fog, aerial perspective and light shafts share: each finds how clear the way to each pixel's surface is, and
-- then veils the picture by that.
local common = require("@builtin::systems.effects.common")
local air = {}

---GLSL for the passes that air.measure() enqueues.
air.glsl = [[
  // The depth of what a pixel shows. It is infinite for the environment, and for nothing.
  float shown_depth(ivec2 pixel) {
    float depth = at(solids, pixel).x;
    if (isinf(depth)) depth = at(glass, pixel).x;
    if (!isinf(depth) || at(src, pixel).a > 0.999) return depth;
    // What only tints a pixel is the fringe of a neighbour, or finer than a pixel.
    vec4 around = vec4(at(solids, pixel - ivec2(1, 0)).x, at(solids, pixel + ivec2(1, 0)).x,
                       at(solids, pixel - ivec2(0, 1)).x, at(solids, pixel + ivec2(0, 1)).x);
    depth = min(min(around.x, around.y), min(around.z, around.w));
    return isinf(depth) ? dot(frame.depth_range, vec2(0.5)) : depth;
  }

  // The mean of min(exp(-h), 1) as h goes from `start` to `start + rise`, in a form that does not cancel.
  float mean_density(float start, float rise) {
    float low = start + min(rise, 0.0), below = unit(-low / max(abs(rise), 1e-20)), span = abs(rise) * (1.0 - below);
    return mix(exp(-max(low, 0.0)) * (span < 0.01 ? 1.0 - 0.5 * span : (1.0 - exp(-span)) / span), 1.0, below);
  }
]]

local veil = [[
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

  vec4 fragment(vec2 uv) {
    ivec2 pixel = whole(uv * frame.size - 0.5);
    vec4 light = at(src, pixel);
    if (light.a <= 0.0) return light;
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
    if (through == vec4(1.0)) return light;
    vec3 glow = air_light(normalize(ray_at(uv))) * light.a * (1.0 - tinted(through.aaa));
    return vec4(light.rgb * tinted(through.rgb) + glow, light.a);
  }
]]

---A program for air.veil(). `source` defines `vec3 air_light(vec3 direction)`, which is what a surface becomes in
---deep air, and may define `tinted(transmittance)` as a macro.
function air.veil_program(source)
  return common.program(source .. "\n#ifndef tinted\n#define tinted(t) (t)\n#endif\n" .. veil)
end

local glass, glass_context

---Enqueues a compute pass that stores each pixel's transmittance in `dst`, and returns that target.
function air.measure(ctx, effect, pass)
  if glass_context ~= ctx then
    glass, glass_context = common.nearest_depth(ctx, effect .. ".glass", "@geometry.transparent"), ctx
  end
  local clarity = common.target(effect .. ".transmittance", 1, "r32f")
  pass.inputs = pass.inputs or {}
  pass.inputs.solids, pass.inputs.glass, pass.inputs.src = "@scene.depth", glass, "@scene.color"
  pass.storage = { dst = clarity }
  common.enqueue(ctx, effect .. ".transmit", pass)
  return clarity
end

function air.veil(ctx, effect, clarity, pass)
  pass.kind, pass.inputs = "fragment", { src = "@scene.color", clarity = clarity }
  common.enqueue(ctx, effect .. ".veil", pass)
end

---The scene's radius, or a metre if it has none.
function air.radius(ctx) return ctx.bounds.radius > 0 and ctx.bounds.radius or 1 end

---The distance from the eye to `radii` past the scene's centre.
function air.beyond(ctx, radii)
  local a, b = ctx.camera.eye, ctx.bounds.center
  return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2) + radii * air.radius(ctx)
end

return air
