-- Where the probes of `gi` stand, and which of them can see a point.
--
-- Lengths are in cells of the grid. `places` has a texel for each probe: its offset, and its state. `planes` has a row:
-- the plane of the surface that it meets in each of 16x16 directions. A plane, unlike a blurred distance, stops light at a
-- wall of any thickness (after McGuire et al., "Real-Time Global Illumination using Precomputed Light Field Probes", 2017).
local common = require("@builtin::systems.effects.common")

local probes = {}

---`clock` holds the frames run, and those since the scene last changed. Each frame renews one of 32 batches.
probes.clock = [[
  const int batches = 32, first_batches = 8;
  int frames_run() { return int(at(clock, ivec2(0)).x) - 1; }
  int frames_still() { return int(at(clock, ivec2(0)).y); }
  int newest_batch() { return (frames_run() + first_batches - 1) % batches; }
  int batches_known() { return min(frames_run() + first_batches, batches); }
  // A change takes one round of the batches to reach the planes, one more the rays, and two to bounce.
  bool planes_are_due() { return frames_run() == 0 || frames_still() < batches; }
  bool rays_are_due() { return frames_run() + first_batches <= batches || frames_still() < 2 * batches; }
  bool bounces_are_due() { return frames_run() < 3 * batches || frames_still() < 4 * batches; }
]]

probes.grid = [[
  const float buried = -1.0, placed = 1.0, survey_reach = 2.2;
  const int side = 16;

  int probe_count() { return int(counts.x * counts.y * counts.z); }
  vec3 probe_position(int probe, vec3 offset) {
    float row = floor((float(probe) + 0.5) / counts.x), layer = floor((row + 0.5) / counts.y);
    return low + cell * (vec3(float(probe) - row * counts.x, row - layer * counts.y, layer) + offset);
  }

  // Octahedral, with texels on the map's edges, so that interpolation never wraps.
  vec2 fold(vec2 p) { return (1.0 - abs(p.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(p, vec2(0.0))); }
  vec3 texel_direction(int texel) {
    vec2 p = vec2(texel & side - 1, texel >> 4) * (2.0 / float(side - 1)) - 1.0;
    float y = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(y < 0.0 ? fold(p) : p, y).xzy);
  }
  vec2 texel_toward(vec3 direction) {
    vec2 p = direction.xz / max(dot(abs(direction), vec3(1.0)), 1e-9);
    return ((direction.y < 0.0 ? fold(p) : p) * 0.5 + 0.5) * (float(side - 1) - 1e-3);
  }
]]

probes.lookup = probes.grid .. [[
  // Off its surface, and toward whoever sees it: that side of a corner is certainly open.
  vec3 point_of(vec3 position, vec3 normal, vec3 view) { return (position - low) / cell + 0.12 * normal + 0.1 * view; }
  // 0 in the grid, rising to 1 a cell beyond it.
  float outside(vec3 point) { return unit(peak(max(-point, point - counts + 1.0))); }

  float visibility(int probe, vec3 to_point) {
    vec2 position = texel_toward(to_point), f = fract(position);
    ivec2 corner = whole(floor(position));
    float blocked = 0.0;
    for (int i = 0; i < 4; ++i) {
      vec4 plane = at(planes, ivec2(corner.x + (i & 1) + side * (corner.y + (i >> 1)), probe));
      vec2 shares = mix(1.0 - f, f, vec2(i & 1, i >> 1));
      blocked += shares.x * shares.y * unit(-30.0 * (dot(plane.xyz, to_point) + abs(plane.w)));
    }
    float clear = unit(1.0 - 2.0 * blocked);
    return clear * clear * clear;
  }

  // Of one of the eight probes around a point.
  float probe_weight(vec3 point, vec3 normal, int corner, out int probe) {
    vec3 first = clamp(floor(point), vec3(0.0), counts - 2.0), step = vec3(corner & 1, corner >> 1 & 1, corner >> 2);
    vec3 index = first + step, shares = clamp(1.0 - abs(clamp(point, vec3(0.0), counts - 1.0) - index), 1e-4, 1.0);
    probe = whole(vec2(index.x + counts.x * (index.y + counts.y * index.z))).x;
    vec4 place = at(places, ivec2(probe, 0));
    vec3 to_point = point - index - place.xyz;
    float facing = 0.55 - 0.45 * dot(normal, to_point) * inversesqrt(dot(to_point, to_point) + 0.01);
    // Where no probe sees the point, as when something has just moved off it, those in front of the surface stand in.
    float trust = (place.w == placed ? visibility(probe, to_point) : 0.0) + 1e-6 * facing * facing;
    return shares.x * shares.y * shares.z * facing * facing * trust;
  }
]]

probes.survey = common.program(probes.clock .. probes.grid .. [[
  // The normal faces the probe, and w is the plane's distance: negative if it is the back of a surface.
  void survey(int probe, int texel, vec3 offset) {
    vec3 direction = texel_direction(texel);
    RayHit hit = trace_ray(probe_position(probe, offset), direction, survey_reach * cell);
    float distance = max(-dot(hit.normal, direction) * hit.distance / cell, 1e-4);
    imageStore(planes, ivec2(texel, probe), isinf(hit.distance) ? vec4(0.0, 0.0, 0.0, survey_reach) : vec4(hit.normal, hit.back ? -distance : distance));
  }

  // In the first frame, every probe that has no state yet.
  void compute(ivec2 item) {
    bool first = frames_run() == 0;
    int probe = item.y * batches + (first ? 0 : newest_batch()), end = min(first ? probe + batches : probe + 1, probe_count());
    if (planes_are_due() && probe < end) do {
      vec4 place = at(places, ivec2(probe, 0));
      if (!first || place.w == 0.0) survey(probe, item.x, place.xyz);
    } while (++probe < end);
  } ]])

probes.place = common.program(probes.clock .. probes.grid .. [[
  const float clearance = 0.15, furthest = 0.5;

  // Whether the probe is inside something, and the shortest way to stand clear.
  bool is_inside(int probe, out vec3 way) {
    vec4 out_of = vec4(0.0, 0.0, 0.0, 1e9), away = out_of;
    int backs = 0, texel = 0;
    do {
      vec4 plane = at(planes, ivec2(texel, probe));
      float distance = abs(plane.w) / max(-dot(plane.xyz, texel_direction(texel)), 1e-3);
      backs += int(plane.w < 0.0);
      if (plane.w < 0.0 && distance < out_of.w) out_of = vec4(plane.xyz * (plane.w - 1.2 * clearance), distance);
      if (plane.w > 0.0 && distance < min(away.w, 0.7 * clearance)) away = vec4(plane.xyz * (clearance - plane.w), distance);
    } while (++texel < side * side);
    bool inside = 4 * backs > side * side;
    way = inside ? out_of.xyz : away.xyz;
    return inside;
  }

  // A probe that moves loses its state, and is surveyed again.
  void compute(ivec2 item) {
    vec4 place = imageLoad(places, item);
    if (frames_run() == 0 ? place.w != 0.0 : !planes_are_due() || item.x % batches != newest_batch()) return;
    vec3 way;
    float state = is_inside(item.x, way) ? buried : placed;
    bool moves = may_move > 0.0 && frames_run() == 0 && way != vec3(0.0) && peak(abs(place.xyz + way)) <= furthest;
    imageStore(places, item, moves ? vec4(place.xyz + way, 0.0) : vec4(place.xyz, state));
    count(probes_placed, uint(!moves && state == placed && place.w != placed));
    count(probes_buried, uint(!moves && state == buried && place.w != buried));
  } ]])

return probes
