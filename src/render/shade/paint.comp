// Filters a panorama into the maps of an environment: a thread per texel, each sampling its map's GGX lobe.
#include "render/kernel/image.glsl"
#include "render/shade/shade.h"
#include "render/world/packing.h"

PARAMETERS(PaintParameters)

const mat2 golden_turn = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

vec3 panorama_at(vec3 direction) {
  vec2 uv = vec2(atan(direction.z, direction.x + 1e-20) / (2.0 * PI) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / PI);
  vec3 light = sample_image(with_format(P.panorama, format_rgba16f), uv).rgb;
  return mix(vec3(0), min(light, 65000.0), greaterThan(light, vec3(0)));
}

/// A texel of the border repeats the one that it meets across the fold.
vec3 direction_of(ivec2 texel, float side) {
  vec2 p = (2.0 * vec2(texel) - 1.0) / side - 1.0;
  if (abs(p.x) > 1.0) p = vec2(2.0 * sign(p.x) - p.x, -p.y);
  if (abs(p.y) > 1.0) p = vec2(-p.x, 2.0 * sign(p.y) - p.y);
  float y = 1.0 - abs(p.x) - abs(p.y);
  p = y < 0.0 ? fold_octahedron(p) : p;
  return normalize(vec3(p.x, y, p.y));
}

/// The taps lie on a sunflower spiral, over the part of the lobe that is above the surface.
vec3 filtered(vec3 n, float alpha, float taps) {
  vec3 t = normalize(abs(n.y) < 0.999 ? vec3(n.z, 0, -n.x) : vec3(0, n.z, -n.y)), b = cross(n, t);
  vec2 turn = vec2(1, 0);
  vec4 sum = vec4(0);
  float a2 = alpha * alpha, i = 0.5;
  do {
    float u = i / (taps * (1.0 + a2)), cosine = 2.0 * (1.0 - u) / (1.0 + (a2 - 1.0) * u) - 1.0;
    sum += cosine * vec4(panorama_at(cosine * n + sqrt(saturate(1.0 - cosine * cosine)) * (turn.x * t + turn.y * b)), 1);
    turn *= golden_turn;
  } while (++i < taps);
  return sum.rgb / sum.a;
}

uint pack_rgb9e5(vec3 light) {
  int exponent = max((floatBitsToInt(max3(light) * (1.0 + 1.0 / 1022.0)) >> 23) - 111, 0);
  light *= intBitsToFloat((151 - exponent) << 23);
  return uint(round_to_int(light.r) | round_to_int(light.g) << 9 | round_to_int(light.b) << 18 | exponent << 27);
}

void paint(uint index) {
  uvec2 map = unpackUint2x32(P.environment.maps[0]);
  float level = 0.0;
  [[unroll]] for (uint i = 2; i < irradiance_map; ++i) {
    uvec2 next = unpackUint2x32(P.environment.maps[i]);
    level = index >= next.x ? float(i) : level;
    map = index >= next.x ? next : map;
  }
  vec3 direction = direction_of(to_grid(index - map.x, int(map.y) + 2), float(map.y));
  vec3 light = filtered(direction, level * level * level / 343.0, clamp(3.0 * level * level, 1.0, 128.0));
  Uints(P.environment.texels).at[index] = pack_rgb9e5(light);
}

void main() {
  FOR_EACH_ITEM(index, P.texel_count) paint(index);
}
