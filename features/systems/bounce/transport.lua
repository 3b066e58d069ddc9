-- How light reaches the probes of `gi`, and goes from them to a surface.
--
-- All probes cast the same rays, and keep what each one met: the light that leaves there directly, the albedo, and a link
-- to a probe that sees the spot. Further bounces then take no rays, and a still scene comes to rest exactly.
-- `cubes` holds, for each probe and each of six axes, irradiance over pi and the share of rays that reach the sky. The
-- column after the last probe's is of one that nothing shelters.
local common = require("@builtin::systems.effects.common")
local probes = require("@builtin::systems.bounce.probes")

local transport = {}

transport.tick = common.program [[
  void compute(ivec2 texel) {
    const float long_still = 1000.0, only_bounces_due = 64.0;
    vec4 was = imageLoad(clock, texel);
    float scene = float(trace_revision()) + layout_number;
    float sky = dot(environment_irradiance(vec3(0.6, 0.8, 0.0)) + environment_irradiance(vec3(0.0, 0.6, 0.8)), vec3(1.0, 2.0, 3.0));
    float still = scene != was.z ? 0.0 : min(was.y + 1.0, sky != was.w ? only_bounces_due : long_still);
    // A float counts exactly only so far.
    imageStore(clock, texel, vec4(was.x < 1e6 ? was.x + 1.0 : was.x - 31.0, was.x == 0.0 ? long_still : still, scene, sky));
  } ]]

-- A spherical Fibonacci lattice, dealt out so that each batch, and each run of batches, covers the sphere too.
transport.aim = common.program [[
  void compute(ivec2 item) {
    int rays = imageSize(fan).x, batch = item.x / (rays / 32), place = item.x % (rays / 32);
    int index = 32 * place + (5 + 7 * batch + 3 * place) % 32;
    float y = 1.0 - float(2 * index + 1) / float(rays), angle = 6.2831853 * fract(0.618034 * float(index));
    vec3 direction = vec3(sqrt(1.0 - y * y) * vec2(cos(angle), sin(angle)), y).xzy;
    // Blurred to about the rays' spacing, so that a small, bright light is not missed.
    vec3 sky = environment_radiance(direction, min(1.5 * pow(float(rays), -0.25), 1.0));
    imageStore(fan, item, vec4(item.y == 0 ? direction : sky, 0.0));
  } ]]

-- A link is a texel of `cubes`, in two numbers that a half float holds exactly. The first counts from 1: it is 0 for a
-- ray that has not been cast, and -1 for the sky.
transport.trace = common.program(probes.clock .. probes.lookup .. [[
  vec2 random_pair(int probe, int ray) {
    return vec2(ivec2((uint(ray) * uvec2(3242174889u, 2447445414u) + uint(probe) * 2654435769u) >> 8)) / 16777216.0;
  }

  // One of the probes around the hit and one of its axes, each as often as it would weigh in a blend of them all.
  vec2 link_of(RayHit hit, vec3 direction, vec2 random) {
    vec3 point = point_of(hit.position, hit.normal, -direction), squares = hit.normal * hit.normal;
    int chosen = 0, corner = 0;
    float total = 0.0;
    do {
      int probe;
      float weight = probe_weight(point, hit.normal, corner, probe), share = weight / (total += weight);
      bool taken = random.x <= share;
      chosen = taken ? probe : chosen;
      random.x = unit(taken ? random.x / share : (random.x - share) / (1.0 - share));
    } while (++corner < 8);
    chosen = outside(point) > 0.5 ? probe_count() : chosen;
    vec2 axis = random.y < squares.x ? vec2(0.0, hit.normal.x) : random.y < 1.0 - squares.z ? vec2(2.0, hit.normal.y) : vec2(4.0, hit.normal.z);
    return vec2((chosen >> 7) + 1, float((chosen & 127) * 8) + axis.x + float(axis.y < 0.0));
  }

  void trace(int probe, vec3 origin, int ray) {
    vec3 direction = normalize(at(fan, ivec2(ray, 0)).xyz), light = vec3(0.0), albedo = vec3(0.0);
    RayHit hit = trace_ray(origin, direction, 1e30);
    vec2 link = vec2(isinf(hit.distance) ? -1.0 : 1.0, 0.0);
    if (!isinf(hit.distance) && !hit.back) {
      // A closed room that reflected everything would never stop brightening.
      albedo = min(hit.albedo, 0.95);
      light = hit.emission + albedo * trace_direct_light(hit.position, hit.normal);
      link = link_of(hit, direction, random_pair(probe, ray));
    }
    count(rays_traced, 1u);
    // A back that the survey did not find has just moved over the probe. What it saw before will serve it again after.
    ivec2 texel = whole(texel_toward(direction));
    bool surveyed = hit.distance > survey_reach * cell || at(planes, ivec2(texel.x + side * texel.y, probe)).w < 0.0;
    if (hit.back && !surveyed && frames_still() < batches) return;
    imageStore(direct, ivec2(probe, ray), vec4(finite(vec4(light, 0.0)).rgb, link.x));
    imageStore(albedos, ivec2(probe, ray), vec4(albedo, link.y));
  }

  void compute(ivec2 item) {
    vec4 place = at(places, ivec2(item.x, 0));
    int batch = frames_run() == 0 ? 0 : newest_batch(), batch_rays = textureSize(fan, 0).x / batches;
    if (rays_are_due() && place.w == placed) do {
      trace(item.x, probe_position(item.x, place.xyz), batch * batch_rays + item.y);
    } while (++batch <= newest_batch());
  } ]])

-- A quarter of the batches each frame, the newest among them.
transport.bounce = common.program(probes.clock .. [[
  int face_of(vec3 d) {
    float most = peak(abs(d));
    return abs(d.x) == most ? int(d.x < 0.0) : abs(d.y) == most ? 2 + int(d.y < 0.0) : 4 + int(d.z < 0.0);
  }

  // A probe that was buried has rays yet to cast. For those it borrows from the probe above it.
  vec4 light_along(int probe, int ray, vec3 direction) {
    vec4 first = at(direct, ivec2(probe, ray)), second = at(albedos, ivec2(probe, ray));
    ivec2 link = whole(vec2(first.a, second.a)), above = ivec2(probe + int(row_length), face_of(direction));
    vec4 linked = at(cubes, link.x == 0 ? above : ivec2((link.x - 1) * 128 + (link.y >> 3), link.y & 7));
    bool sky = link.x < 0 || probe == textureSize(direct, 0).x;
    return sky ? vec4(at(fan, ivec2(ray, 1)).rgb, 1.0) : link.x == 0 ? linked : vec4(first.rgb + second.rgb * linked.rgb, 0.0);
  }

  void compute(ivec2 item) {
    int batch = frames_run() == 0 ? item.y : 4 * item.y + newest_batch() % 4, batch_rays = textureSize(fan, 0).x / batches;
    if (!bounces_are_due() || batch >= batches_known()) return;
    vec4 faces[6];
    for (int face = 0; face < 6; ++face) faces[face] = vec4(0.0);
    int ray = batch * batch_rays;
    do {
      vec3 direction = at(fan, ivec2(ray, 0)).xyz;
      vec4 light = light_along(item.x, ray, direction);
      for (int face = 0; face < 6; ++face) faces[face] += light * max(face % 2 == 0 ? direction[face / 2] : -direction[face / 2], 0.0);
    } while (++ray < (batch + 1) * batch_rays);
    for (int face = 0; face < 6; ++face) imageStore(sums, ivec2(item.x, 6 * batch + face), faces[face] / float(batch_rays));
  } ]])

transport.gather = common.program(probes.clock .. [[
  void compute(ivec2 texel) {
    if (!bounces_are_due()) return;
    vec4 sum = vec4(0.0);
    float weight = 0.0;
    int row = texel.y;
    do {
      sum += at(sums, ivec2(texel.x, row));
      weight += at(sums, ivec2(imageSize(cubes).x - 1, row)).a;
    } while ((row += 6) < 6 * batches_known());
    imageStore(cubes, texel, sum / weight);
  } ]])

transport.light = common.program(probes.lookup .. [[
  // Spherical harmonics through the six values: the linear ones, and the quadratic ones that the axes can tell. They
  // undershoot behind a strong light, where the plain blend of the three nearest faces holds them up.
  vec4 toward(vec4 faces[6], vec3 d) {
    vec4 harmonics = vec4(0.0), blend = vec4(0.0);
    for (int axis = 0; axis < 3; ++axis) {
      harmonics += 0.5 * d[axis] * (faces[2 * axis] * (d[axis] + 1.0) + faces[2 * axis + 1] * (d[axis] - 1.0));
      blend += d[axis] * d[axis] * (d[axis] < 0.0 ? faces[2 * axis + 1] : faces[2 * axis]);
    }
    return max(harmonics, 0.6 * blend);
  }

  // The probes blur the sky, so for the share of it that is open, the environment's own detail is put back.
  vec3 arriving(vec4 faces[6], vec4 unsheltered[6], vec3 direction, vec3 sky) {
    vec4 light = toward(faces, direction);
    return max(light.rgb + light.a * (sky - toward(unsheltered, direction).rgb), 0.25 * light.rgb);
  }

  void lighting(Surface s, inout Indirect light) {
    if (s.lightmapped) return;
    vec3 normal = dot(s.normal, s.geometric_normal) < -0.5 ? -s.geometric_normal : s.geometric_normal;
    vec3 point = point_of(s.position, normal, normal == s.geometric_normal ? s.view : -s.view);
    if (outside(point) == 1.0) return;
    vec4 faces[6], unsheltered[6];
    for (int face = 0; face < 6; ++face) faces[face] = vec4(0.0);
    float total = 0.0;
    int corner = 0;
    do {
      int probe;
      float weight = probe_weight(point, normal, corner, probe);
      for (int face = 0; face < 6; ++face) faces[face] += weight * at(cubes, ivec2(probe, face));
      total += weight;
    } while (++corner < 8);
    for (int face = 0; face < 6; ++face) {
      faces[face] /= total;
      unsheltered[face] = at(cubes, ivec2(probe_count(), face));
    }

    vec3 diffuse = arriving(faces, unsheltered, s.normal, light.diffuse);
    // About a grazing direction a probe also sees the surface itself, which no reflection does: lean toward the normal.
    vec3 mirror = reflect(-s.view, s.normal), lobe = normalize(mirror + s.normal * (1.0 + 2.0 * s.roughness));
    vec3 specular = arriving(faces, unsheltered, lobe, light.specular);
    float share = 1.0 - outside(point);
    light.diffuse = mix(light.diffuse, diffuse, share);
    light.specular = mix(light.specular, specular, share);
  } ]])

return transport
