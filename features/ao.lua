-- Ambient occlusion: the horizons of Jimenez et al., "Practical Realtime Strategies for Accurate Indirect Occlusion"
-- (2016). Each 4x4 texels share out the directions and steps, and a blur of just that size joins them: no noise is left.
local common = require("@builtin::systems.effects.common")

local most_rows = 540 -- A taller picture is searched at a reduced size.

local shared = [[
  // From the eye, on the world's axes.
  vec3 place(vec2 pixel, float depth) {
    vec3 uv = vec3((pixel + 0.5) / frame.size, 1.0);
    return frame.origins * uv + frame.rays * uv * depth;
  }
  float pixel_width(float depth) { return length(frame.origins[1] + frame.rays[1] * depth) / frame.size.y; }

  // The weight of a texel (its visibility and depth), by whether it lies in a surface's plane.
  float kinship(ivec2 texel, vec2 value, vec3 position, vec3 normal, float tolerance) {
    float height = abs(dot(place(vec2(texel) * block, value.y) - position, normal));
    return isinf(value.y) ? 0.0 : unit(1.5 - height / tolerance);
  }
]]

local with_normals = shared .. [[
  float depth_at(ivec2 pixel) { return all(lessThan(uvec2(pixel), uvec2(textureSize(depths, 0)))) ? min(at(depths, pixel).x, 1e30) : 1e30; }

  // Toward the neighbour that carries the surface on: the one whose own neighbour is most nearly in line.
  vec3 tangent_at(ivec2 pixel, ivec2 axis, vec3 position, float depth) {
    vec2 near = vec2(depth_at(pixel - axis), depth_at(pixel + axis)), far = vec2(depth_at(pixel - 2 * axis), depth_at(pixel + 2 * axis));
    vec2 bend = abs(2.0 * near - far - depth) + 0.01 * abs(near - depth);
    float side = bend.x < bend.y ? -1.0 : 1.0, neighbour = bend.x < bend.y ? near.x : near.y;
    return normalize(side * (place(vec2(pixel) + side * vec2(axis), neighbour < 1e30 ? neighbour : depth) - position));
  }

  vec3 normal_at(ivec2 pixel, vec3 position, float depth) {
    return normalize(cross(tangent_at(pixel, ivec2(0, 1), position, depth), tangent_at(pixel, ivec2(1, 0), position, depth)));
  }
]]

local search = common.program(with_normals .. [[
  const float steps = 6.0, half_pi = 1.5707963;
  vec3 position, normal, view;
  float reach;

  // The cosine from the view to the horizon, on one side. What is beyond reach does not count, so it casts no halo.
  float horizon(ivec2 pixel, vec2 span, float offset, float flat_cosine) {
    float highest = flat_cosine, step = offset;
    do {
      ivec2 tap = pixel + whole(span * (step * step / (steps * steps)) + normalize(span) * block);
      float depth = depth_at(tap);
      vec3 to = (place(vec2(tap), depth < 1e30 ? depth : 0.0) - position) / reach;
      float distance = max(length(to), 1e-6);
      // A tap is a little off the slice, so it must also stand clear of the surface's own plane.
      float weight = depth < 1e30 ? unit(2.5 - 2.5 * distance) * unit(20.0 * dot(to, normal) / distance - 0.5) : 0.0;
      highest = max(highest, mix(flat_cosine, dot(to, view) / distance, weight));
    } while (++step < steps);
    return highest;
  }

  // The cosine-weighted light between the view and a horizon, for a normal at this (cosine, sine) toward it.
  float arc(float cosine, vec2 tilt) {
    float c = clamp(cosine, -1.0, 1.0), s = sqrt(1.0 - c * c);
    return tilt.x * s * s + tilt.y * (acos(c) - s * c);
  }

  void compute(ivec2 texel) {
    ivec2 pixel = texel * int(block);
    float depth = at(depths, pixel).x;
    vec2 light = vec2(1e-9);  // What arrives, and what would on open ground.
    if (!isinf(depth)) {
      position = place(vec2(pixel), depth);
      normal = normal_at(pixel, position, depth);
      view = -normalize(frame.rays * vec3((vec2(pixel) + 0.5) / frame.size, 1.0));
      float pixels = min(radius / pixel_width(depth), widest);
      reach = pixels * pixel_width(depth);
      ivec2 cell = texel & 3;
      float turn = float(((cell.x + cell.y) & 3) * 4 + cell.x) / 16.0, offset = float(((cell.y - cell.x) * 4 + cell.y * 5) & 15) / 16.0;
      vec2 direction = vec2(cos(turn * half_pi), sin(turn * half_pi));
      for (int slice = 0; slice < 2; ++slice, direction = vec2(-direction.y, direction.x)) {
        vec3 along = (place(vec2(pixel) + direction * pixels, depth) - position) / reach;
        along = normalize(along - view * dot(along, view));
        for (float side = -1.0; side <= 1.0; side += 2.0) {
          vec2 tilt = vec2(max(dot(normal, view), 1e-3), side * dot(normal, along));
          float flat_cosine = -tilt.y / length(tilt);
          light += vec2(arc(horizon(pixel, side * direction * pixels, offset, flat_cosine), tilt), arc(flat_cosine, tilt));
        }
      }
    }
    imageStore(dst, texel, vec4(unit(light.x / light.y), depth, 0.0, 0.0));
  } ]])

local blur = common.program(with_normals .. [[
  void compute(ivec2 texel) {
    vec2 own = at(src, texel).xy, sum = vec2(own.x, 1.0) * 1e-3;
    if (!isinf(own.y)) {
      ivec2 pixel = texel * int(block);
      vec3 position = place(vec2(pixel), own.y), normal = normal_at(pixel, position, own.y);
      float tolerance = 1.5 * block * pixel_width(own.y);
      for (int y = -2; y <= 2; ++y) {
        for (int x = -2; x <= 2; ++x) {
          ivec2 tap = clamp(texel + ivec2(x, y), ivec2(0), textureSize(src, 0) - 1);
          vec2 value = at(src, tap).xy;
          sum += vec2(value.x, 1.0) * kinship(tap, value, position, normal, tolerance) * (abs(x) == 2 ? 0.5 : 1.0) * (abs(y) == 2 ? 0.5 : 1.0);
        }
      }
    }
    imageStore(dst, texel, vec4(sum.x / sum.y, own.y, 0.0, 0.0));
  } ]])

local shade = common.program(shared .. [[
  // Of the texels that show this surface. One that none shows, such as glass, is not occluded.
  float visibility(Surface s) {
    vec2 centre = vec2(s.pixel) / block, sum = vec2(1e-3);
    vec3 position = place(vec2(s.pixel), s.depth);
    float tolerance = 2.0 * block * pixel_width(s.depth);
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x) {
        ivec2 tap = clamp(whole(centre) + ivec2(x, y), ivec2(0), textureSize(src, 0) - 1);
        vec2 value = at(src, tap).xy, tent = max(1.5 - abs(vec2(tap) - centre), 0.0);
        sum += vec2(value.x, 1.0) * tent.x * tent.y * kinship(tap, value, position, s.geometric_normal, tolerance);
      }
    }
    return pow(max(sum.x / sum.y, 1e-6), strength);
  }

  void lighting(Surface s, inout Indirect light) {
    float open = visibility(s);
    // What occludes is taken to have the surface's own colour, and to be lit as it is; light goes to and fro.
    light.diffuse *= open / (1.0 - bounce * min(s.base_color.rgb, 0.95) * (1.0 - open));
    // Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering" (2014).
    light.specular *= unit(pow(abs(dot(s.normal, s.view)) + open, exp2(-16.0 * s.roughness * s.roughness - 1.0)) - 1.0 + open);
  } ]])

return {
  description = "Dims the surroundings' light in creases and corners.",
  parameters = { radius = false, strength = 1, bounce = 0.5 },
  render = function(ctx)
    local radius = common.number(ctx, "radius", 1e-12, 1e12, math.max(ctx.bounds.radius / 8, 1e-12))
    local strength, bounce = common.number(ctx, "strength", 0, 8), common.number(ctx, "bounce", 0, 1)
    if strength == 0 then return end

    local block = math.ceil(ctx.height / most_rows)
    local raw, smooth = common.target("ao.raw", block, "rg32f"), common.target("ao.smooth", block, "rg32f")
    ctx.enqueue {
      name = "ao.search", kind = "compute", phase = "lighting", program = search,
      inputs = { depths = "@scene.depth" }, storage = { dst = raw },
      parameters = { block = block, radius = radius, widest = ctx.height * (ctx.parameters.radius and 0.5 or 0.15) },
    }
    ctx.enqueue {
      name = "ao.blur", kind = "compute", phase = "lighting", program = blur,
      inputs = { depths = "@scene.depth", src = raw }, storage = { dst = smooth }, parameters = { block = block },
    }
    ctx.enqueue {
      name = "ao.light", kind = "lighting", order = 10, program = shade, inputs = { src = smooth },
      parameters = { block = block, strength = strength, bounce = bounce },
    }
  end,
}
