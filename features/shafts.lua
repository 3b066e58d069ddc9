-- Light shafts: the sunlight that dust scatters toward the eye, wherever the sun reaches it. At reduced size, each
-- texel finds the share of the dust along its ray that is lit. Neighbours and successive frames test different points,
-- and are averaged. How much dust there is has a closed form, and is found for every pixel.
local air = require("@builtin::systems.effects.air")
local common = require("@builtin::systems.effects.common")

local rows = 200 -- The least that are marched.

-- Heights are in units of `falloff`, above the base. In the reduced images x is the lit share and y the depth, as a
-- share of `reach`.
local march = common.program [[
  void compute(ivec2 texel) {
    ivec2 pixel = min(texel * int(block) + int(block) / 2, ivec2(frame.size) - 1);
    vec2 uv = uv_of(pixel), sum = vec2(0.0);
    vec3 origin = offset_at(uv, 0.0), ray = ray_at(uv);
    float depth = min(at(solids, pixel).x, reach / length(ray));
    float first = min(frame.depth_range.x, depth);
    float i = (interleaved(texel) + fract(0.618034 * float(frame.index & 255u))) / 16.0;
    // Points are dense near the eye, where a shadow is wide in the picture.
    do {
      float along = i / steps;
      vec3 point = origin + ray * mix(first, depth, along * along);
      float dust = along * exp(-clamp(eye_height + point.y / falloff, 0.0, 30.0));
      sum += dust * vec2(sun_visibility(frame.eye + point), 1.0);
    } while (++i < steps);
    imageStore(dst, texel, vec4(sum.x / max(sum.y, 1e-30), depth / reach, 0.0, 0.0));
  } ]]

local likeness = [[
  float likeness(float depth, float other) {
    float apart = 8.0 * (depth - other) / max(depth, 1e-20);
    return 1.0 / (1.0 + apart * apart * apart * apart);
  }
]]

local average = common.program(likeness .. [[
  void compute(ivec2 texel) {
    vec2 own = at(marched, texel).xy, sum = vec2(0.0), range = own.xx;
    for (int y = -2; y <= 2; ++y) {
      for (int x = -2; x <= 2; ++x) {
        vec2 other = at(marched, texel + ivec2(x, y)).xy;
        sum += likeness(own.y, other.y) * interleaved_weight(ivec2(x, y)) * vec2(other.x, 1.0);
        range = vec2(min(range.x, other.x), max(range.y, other.x));
      }
    }
    float lit = sum.x / sum.y;
    // The history is taken from where the ray's end was, if a surface as far was there.
    vec2 uv = (vec2(texel) + 0.5) * block / frame.size;
    vec3 end = frame.eye + offset_at(uv, own.y * reach);
    vec4 clip = frame.previous_view_projection * vec4(end, 1.0);
    vec2 before = 0.5 + vec2(0.5, -0.5) * clip.xy / clip.w;
    if (clip.w > 0.0 && before == clamp(before, 0.0, 1.0)) {
      vec2 kept = between(history, before * frame.size / block).xy;
      float expected = own.y * distance(end, frame.previous_eye) / max(distance(end, frame.eye), 1e-20);
      if (kept.y > 0.0) lit = mix(lit, clamp(kept.x, range.x, range.y), memory * likeness(expected, kept.y));
    }
    imageStore(dst, texel, vec4(lit, own.y, 0.0, 0.0));
  } ]])

local transmit = common.program(air.glsl .. likeness .. [[
  float lit_share(ivec2 pixel, float depth) {
    vec2 position = (vec2(pixel) + 0.5) / block + 0.5, f = fract(position), sum = vec2(0.0);
    for (int i = 0; i < 4; ++i) {
      ivec2 side = ivec2(i & 1, i >> 1);
      vec2 texel = at(lit, ivec2(position) - 1 + side).xy, shares = mix(1.0 - f, f, vec2(side));
      sum += shares.x * shares.y * (likeness(depth, texel.y) + 1e-6) * vec2(texel.x, 1.0);
    }
    return sum.x / sum.y;
  }

  void compute(ivec2 pixel) {
    vec2 uv = uv_of(pixel);
    vec3 ray = ray_at(uv);
    float depth = min(shown_depth(pixel), reach / length(ray)), first = min(frame.depth_range.x, depth);
    float start = eye_height + offset_at(uv, first).y / falloff, rise = ray.y * (depth - first) / falloff;
    float scattered = 1.0 - exp(-density * (depth - first) * length(ray) * mean_density(start, rise));
    imageStore(dst, pixel, vec4(1.0 - scattered * lit_share(pixel, depth / reach)));
  } ]])

local veil = air.veil_program [[
  vec3 air_light(vec3 direction) {
    float cosine = dot(direction, frame.sun_direction);
    return frame.sun_color * mix(scattering(cosine, forwardness), scattering(cosine, 0.0), 0.3) * gain;
  } ]]

local histories = {}

return {
  description = "Shafts of sunlight between the shadows in dusty air.",
  parameters = {
    density = false, reach = false, base = false, falloff = false, forward = 0.6, brightness = 2, steps = 12,
    history = 0.8,
  },
  render = function(ctx)
    local radius = air.radius(ctx)
    local reach = common.number(ctx, "reach", 1e-12, 1e12, air.beyond(ctx, 1))
    local density = common.number(ctx, "density", 0, 1e12, 0.15 / math.min(reach, 2 * radius))
    local base = common.number(ctx, "base", -1e12, 1e12, ctx.bounds.min[2])
    local falloff = common.number(ctx, "falloff", 1e-12, 1e12, radius)
    local forward, gain = common.number(ctx, "forward", 0, 0.95), common.number(ctx, "brightness", 0, 1e3)
    local steps, memory = math.floor(common.number(ctx, "steps", 1, 256)), common.number(ctx, "history", 0, 0.98)
    if density == 0 or not ctx.sun then return end

    local block, eye_height = math.max(ctx.height // rows, 2), (ctx.camera.eye[2] - base) / falloff
    local marched = common.target("shafts.marched", block, "rg32f")
    -- Two swap roles. Without a memory they are not kept, so that any frame can be rendered alone.
    local function history(frame)
      local name = string.format("shafts.%s%d/%d", memory > 0 and "history" or "lit", frame % 2, block)
      histories[name] = histories[name]
        or renderer.target { name = name, scale = 1 / block, format = "rg32f", persistent = memory > 0 }
      return histories[name]
    end
    common.enqueue(ctx, "shafts.march", {
      program = march, inputs = { solids = "@scene.depth" }, storage = { dst = marched },
      parameters = { block = block, reach = reach, steps = steps, falloff = falloff, eye_height = eye_height },
    })
    common.enqueue(ctx, "shafts.average", {
      program = average, inputs = { marched = marched, history = history(ctx.frame + 1) },
      storage = { dst = history(ctx.frame) }, parameters = { block = block, reach = reach, memory = memory },
    })
    local clarity = air.measure(ctx, "shafts", {
      program = transmit, inputs = { lit = history(ctx.frame) },
      parameters = { block = block, reach = reach, density = density, falloff = falloff, eye_height = eye_height },
    })
    air.veil(ctx, "shafts", clarity, { program = veil, parameters = { forwardness = forward, gain = gain } })
  end,
}
