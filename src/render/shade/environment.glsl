// Reads the prefiltered environment. The kernel's parameters must have `environment`.
#include "render/world/packing.h"

CONST_POINTER(TexelPairs, ivec2, 4)

/// Between a texel and the next.
vec3 mix_texels(uint index, float share) {
  ivec2 pair;
  GATHER(ivec2, pair, i, index, P.environment.last_pair, TexelPairs(uint64_t(P.environment.texels) + 4 * uint64_t(i)).at[0])
  return mix(unpack_rgb9e5(pair.x), unpack_rgb9e5(pair.y), share);
}

/// `point` is to_octahedron() of a direction.
vec3 sample_environment_map(uint index, vec2 point) {
  uint64_t entry;
  GATHER(uint64_t, entry, i, index, sheen_map, P.environment.maps[i])
  uvec2 map = unpackUint2x32(entry);
  float side = float(int(map.y));
  vec2 position = clamp(point * 0.5 + 0.5, 0.0, 1.0) * side + 0.5;
  ivec2 corner = clamp(floor_to_int(position), 0, int(map.y));
  vec2 f = position - vec2(corner);
  uint top = map.x + uint(corner.y) * (map.y + 2) + uint(corner.x), bottom = top + map.y + 2;
  return mix(mix_texels(top, f.x), mix_texels(bottom, f.x), f.y) * P.environment.scale;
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
