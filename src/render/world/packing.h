// Unit vectors as two signed 16-bit octahedral coordinates (Cigolle et al. 2014). The axes are exact.
#pragma once

#include "render/kernel/shared.h"

#ifdef __cplusplus
#include <glm/common.hpp>
#include <glm/geometric.hpp>
namespace tripod::render::glsl {
using glm::abs, glm::max, glm::normalize;
}
#endif

SHARED_BEGIN

/// Mirrors a point of the octahedron's square across the edges of its inner diamond.
SHARED_FUNCTION vec2 fold_octahedron(vec2 p) {
  return vec2((1.0F - abs(p.y)) * (p.x >= 0.0F ? 1.0F : -1.0F), (1.0F - abs(p.x)) * (p.y >= 0.0F ? 1.0F : -1.0F));
}

/// From any direction to [-1, 1] squared, with +Y at the centre.
SHARED_FUNCTION vec2 to_octahedron(vec3 d) {
  vec2 p = vec2(d.x, d.z) / max(abs(d.x) + abs(d.y) + abs(d.z), 1e-30F);
  return d.y < 0.0F ? fold_octahedron(p) : p;
}

SHARED_FUNCTION uint pack_direction(vec3 d) {
  ivec2 biased = ivec2(to_octahedron(d) * 32766.0F + 32768.5F);
  return uint(biased.x) | uint(biased.y) << 16;
}

SHARED_FUNCTION vec3 unpack_direction(uint bits) {
  vec2 p = vec2(ivec2(bits & 65535U, bits >> 16) - 32768) / 32766.0F;
  float y = 1.0F - abs(p.x) - abs(p.y);
  p = y < 0.0F ? fold_octahedron(p) : p;
  return normalize(vec3(p.x, y, p.y));
}

SHARED_FUNCTION uint pack_tangent(vec4 t) { return (pack_direction(vec3(t)) & ~1U) | (t.w < 0.0F ? 1U : 0U); }

SHARED_FUNCTION vec4 unpack_tangent(uint bits) {
  return vec4(unpack_direction(bits & ~1U), (bits & 1U) != 0U ? -1.0F : 1.0F);
}

SHARED_END
