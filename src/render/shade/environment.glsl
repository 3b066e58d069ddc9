// Reads the prefiltered environment. The kernel's parameters must have `environment`.
#include "render/world/packing.h"

vec3 load_rgb9e5(uint index) { return unpack_rgb9e5(int(P.environment.texels.at[index])); }

/// `point` is to_octahedron() of a direction.
vec3 sample_environment_map(uint index, vec2 point) {
  uvec2 map = unpackUint2x32(P.environment.maps[index]);
  float side = float(int(map.y));
  vec2 position = clamp(point * 0.5 + 0.5, 0.0, 1.0) * side + 0.5;
  ivec2 corner = clamp(floor_to_int(position), 0, int(map.y));
  vec2 f = position - vec2(corner);
  uint top = map.x + uint(corner.y) * (map.y + 2) + uint(corner.x), bottom = top + map.y + 2;
  vec3 upper = mix(load_rgb9e5(top), load_rgb9e5(top + 1), f.x);
  return mix(upper, mix(load_rgb9e5(bottom), load_rgb9e5(bottom + 1), f.x), f.y) * P.environment.scale;
}

/// The environment around a direction, blurred by a GGX lobe.
vec3 environment_radiance(vec3 direction, float roughness) {
  vec2 point = to_octahedron(direction);
  float level = min(7.0 * pow(max(roughness, 1e-6), 2.0 / 3.0), 6.999);
  uint finer = uint(clamp(floor_to_int(level), 0, 6));
  return mix(sample_environment_map(finer, point), sample_environment_map(finer + 1, point), fract(level));
}

/// Irradiance over pi: what a white matte surface reflects.
vec3 environment_irradiance(vec3 normal) { return sample_environment_map(irradiance_map, to_octahedron(normal)); }
