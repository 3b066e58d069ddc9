-- Screen-space reflections. Before shading, each glossy pixel follows one ray of its lobe through the depth buffer; a
-- block of 4 x 4 pixels covers the lobe, and is averaged. Shading leaves out the share of the environment that the
-- rays found hidden, and the light of what they met is added in its place.
local common = require("@builtin::systems.effects.common")

-- xy is the offset in pixels to what the ray met, and z how far that is trusted.
local trace = common.program [[
  // One of sixteen facets of a GGX surface, less the lobe's thin tail, which would only sparkle.
  vec3 facet(vec3 n, float alpha, float index) {
    float u = 0.8 * (index + 0.5) / 16.0, turn = 2.3999632 * index;
    vec3 t = normalize(abs(n.y) < 0.9 ? vec3(n.z, 0, -n.x) : vec3(0, n.z, -n.y));
    return normalize(n + alpha * sqrt(u / (1.0 - u)) * (cos(turn) * t + sin(turn) * cross(n, t)));
  }

  // A point's pixel, its depth over w, and 1 / w: all are linear across the picture.
  vec4 project(vec3 offset) {
    vec4 clip = frame.view_projection * vec4(frame.eye + offset, 1.0);
    vec2 pixel = (0.5 + vec2(0.5, -0.5) * clip.xy / clip.w) * frame.size + frame.jitter;
    return vec4(pixel, vec2(dot(offset, frame.forward), 1.0) / clip.w);
  }

  // How far behind the surface in its pixel a point lies.
  float behind(vec4 point) { return point.z / point.w - at(depths, whole(point.xy - 0.5)).x; }

  // The share of the way from `start` to `end` at which the ray first enters a surface, or -1.
  float first_hit(vec4 start, vec4 end) {
    float pixels = distance(start.xy, end.xy), count = min(steps, pixels), i = 1.0, before = min(1.5 / pixels, 1.0);
    const float least = before;
    do {
      // Steps lengthen along the ray, so that contacts are sharp.
      float along = mix(least, 1.0, min(i / count * (0.25 + 0.75 * i / count), 1.0));
      vec4 point = mix(start, end, along), last = mix(start, end, before);
      float gap = behind(point), slack = thickness * point.z / point.w;
      if (gap > 0.0 && gap < slack + abs(point.z / point.w - last.z / last.w)) {
        float near = before, far = along;
        for (int halving = 0; halving < 5; ++halving) {
          float middle = 0.5 * (near + far);
          if (behind(mix(start, end, middle)) > 0.0) far = middle; else near = middle;
        }
        if (behind(mix(start, end, far)) < slack) return far;
      }
      before = along;
    } while (++i < count + 1.0);
    return -1.0;
  }

  vec4 follow(ivec2 pixel) {
    float depth = at(depths, pixel).x;
    vec4 surface = at(normals, pixel);
    if (isinf(depth) || surface.a >= roughest) return vec4(0.0);
    vec2 uv = uv_of(pixel);
    vec3 ray = reflect(normalize(ray_at(uv)), facet(surface.xyz, surface.a * surface.a, interleaved(pixel)));
    ray = normalize(ray + surface.xyz * max(0.02 - dot(ray, surface.xyz), 0.0));
    // A pixel's width above the surface, so that the surface's own steps in depth are not met.
    float width = length(frame.origins[1] + frame.rays[1] * depth) / frame.size.y, nearing = -dot(ray, frame.forward);
    vec3 origin = offset_at(uv, depth) + surface.xyz * width;
    vec4 start = project(origin), end = project(origin + ray * min(reach, 0.9 * depth / max(nearing, 1e-20)));
    vec2 way = end.xy - start.xy, room = mix(start.xy, frame.size - start.xy, greaterThan(way, vec2(0.0)));
    end = mix(start, end, unit(min(room.x / max(abs(way.x), 1e-6), room.y / max(abs(way.y), 1e-6))));
    if (distance(start.xy, end.xy) < 2.0) return vec4(0.0);

    float along = first_hit(start, end);
    if (along < 0.0) return vec4(0.0);
    vec2 met = mix(start.xy, end.xy, along);
    // The picture holds only the side of a thing that faces the eye.
    float facing = unit(1.0 - 4.0 * dot(at(normals, ivec2(met)).xyz, ray));
    // Trust fades toward the picture's edge, but over no more than the ray has come toward it.
    vec2 fade = clamp(abs(met - start.xy), 1e-3, 0.04 * frame.size.y);
    vec2 margin = smoothstep(0.0, 1.0, min(met, frame.size - met) / fade);
    return vec4(floor(met) - vec2(pixel), facing * margin.x * margin.y * unit(4.0 - 4.0 * surface.a / roughest), 0.0);
  }

  void compute(ivec2 pixel) { imageStore(dst, pixel, follow(pixel)); } ]]

local averaged = [[
  // The mean of `image` over the rays of a pixel's lobe. A mirror's rays are all one, and it keeps its own.
  vec4 averaged(sampler2D image, ivec2 pixel) {
    float depth = at(depths, pixel).x;
    vec4 own = at(normals, pixel), sum = at(image, pixel);
    if (isinf(depth) || own.a >= roughest) return vec4(0.0);
    float total = 1.0, spread = smoothstep(0.01, 0.05, own.a);
    vec3 place = offset_at(uv_of(pixel), depth);
    if (spread > 0.0) for (int i = 0; i < 24; ++i) {
      int tap = i + int(i >= 12), row = tap * 13 >> 6;
      ivec2 step = ivec2(tap - 5 * row, row) - 2;
      vec4 other = at(normals, pixel + step);
      vec3 there = offset_at(uv_of(pixel + step), min(at(depths, pixel + step).x, 2.0 * depth));
      float off_plane = dot(there - place, own.xyz);
      float weight = spread * interleaved_weight(step) * unit(1.0 - 100.0 * abs(off_plane) / depth) *
                     unit(5.0 * dot(own.xyz, other.xyz) - 4.0) * unit(1.0 - 4.0 * abs(own.a - other.a));
      sum += weight * at(image, pixel + step);
      total += weight;
    }
    return sum / total;
  }
]]

local cover = common.program(averaged .. [[
  void compute(ivec2 pixel) { imageStore(dst, pixel, averaged(hits, pixel).zzzz); } ]])

-- Only the surface that the buffers hold has had its rays followed: not a clear coat, and not glass in front.
local hide = common.program [[
  bool shows(ivec2 pixel, Surface s) {
    vec4 traced = at(normals, pixel);
    return abs(at(depths, pixel).x - s.depth) < 0.1 * s.depth && abs(traced.a - s.roughness) < 0.15 &&
           dot(traced.xyz, s.normal) > 0.7;
  }

  void lighting(Surface s, inout Indirect light) {
    if (s.roughness >= roughest) return;
    // At an antialiased edge the buffers may hold the other surface, and a bright sky would show as a dotted line.
    ivec2 pixel = s.pixel;
    if (!shows(pixel, s)) pixel.y += shows(pixel + ivec2(0, 1), s) ? 1 : -1;
    if (shows(pixel, s)) light.specular *= 1.0 - at(hidden, pixel).x;
  } ]]

local fetch = common.program [[
  void compute(ivec2 pixel) {
    vec3 hit = at(hits, pixel).xyz, light = vec3(0.0);
    if (hit.z > 0.0) {
      ivec2 met = pixel + ivec2(hit.xy);
      // What was met has itself lost some of the environment, which stands in for its own reflection here.
      vec4 color = finite(at(src, met)), surface = at(normals, met);
      vec3 lost = environment_radiance(reflect(normalize(ray_at(uv_of(met))), surface.xyz), surface.a);
      light = color.rgb / max(color.a, 0.25) + at(hidden, met).x * at(albedos, met).rgb * lost;
    }
    imageStore(dst, pixel, vec4(light * hit.z, 0.0));
  } ]]

local add = common.program(averaged .. [[
  void compute(ivec2 pixel) {
    if (at(hidden, pixel).x == 0.0) return;
    vec4 light = imageLoad(picture, pixel);
    imageStore(picture, pixel, light + vec4(light.a * at(albedos, pixel).rgb * averaged(found, pixel).rgb, 0.0));
  } ]])

return {
  description = "Glossy surfaces reflect what is in the picture.",
  parameters = { roughness = 0.5, reach = false, thickness = 0.03, steps = 48 },
  render = function(ctx)
    local roughest = common.number(ctx, "roughness", 0, 1)
    local reach = common.number(ctx, "reach", 1e-12, 1e12, math.max(2 * ctx.bounds.radius, 1e-12))
    local thickness, steps = common.number(ctx, "thickness", 0, 1), common.number(ctx, "steps", 1, 1024)
    if roughest == 0 then return end

    local hits, hidden = common.target("reflections.hits", 1, "rgba32f"), common.target("reflections.hidden", 1, "r32f")
    local found = common.target("reflections.found", 1)
    local function enqueue(step, phase, pass)
      pass.inputs.depths, pass.inputs.normals = "@scene.depth", "@scene.normal"
      pass.phase, pass.parameters = phase, { roughest = roughest, reach = reach, thickness = thickness, steps = steps }
      common.enqueue(ctx, "reflections." .. step, pass)
    end
    enqueue("trace", "lighting", { program = trace, inputs = {}, storage = { dst = hits } })
    enqueue("cover", "lighting", { program = cover, inputs = { hits = hits }, storage = { dst = hidden } })
    enqueue("hide", "lighting", { kind = "lighting", program = hide, inputs = { hidden = hidden } })
    enqueue("fetch", "afterOpaque", {
      program = fetch, inputs = { hits = hits, hidden = hidden, albedos = "@scene.specular", src = "@scene.color" },
      storage = { dst = found },
    })
    enqueue("add", "afterOpaque", {
      program = add, inputs = { found = found, hidden = hidden, albedos = "@scene.specular" },
      storage = { picture = "@scene.color" },
    })
  end,
}
