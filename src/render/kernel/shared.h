// Lets one declaration serve C++ and GLSL. Shaders use the scalar block layout, which is C's.
#pragma once

#ifdef __cplusplus
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

namespace tripod::render::glsl {
using glm::ivec2, glm::mat3, glm::mat4, glm::uvec2, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;
using uint = std::uint32_t;
}  // namespace tripod::render::glsl

#define SHARED_BEGIN namespace tripod::render::glsl {
#define SHARED_END }
#define SHARED_FUNCTION inline
#define POINTER(Name, Type, alignment) using Name = std::uint64_t;
#define CONST_POINTER POINTER
#else
#define SHARED_BEGIN
#define SHARED_END
#define SHARED_FUNCTION
/// A device address, used as `pointer.at[index]`.
#define POINTER(Name, Type, alignment) \
  layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer Name { Type at[]; };
#define CONST_POINTER(Name, Type, alignment) \
  layout(buffer_reference, scalar, buffer_reference_align = alignment) readonly restrict buffer Name { Type at[]; };
#endif

SHARED_BEGIN

// On the software device each load from a per-lane address is a gather, and a 64-bit one costs the same as a 32-bit
// one. So hot data is moved as Longs and unpacked.
POINTER(Uints, uint, 4)
POINTER(Longs, uint64_t, 8)
CONST_POINTER(ConstUints, uint, 4)
CONST_POINTER(ConstLongs, uint64_t, 8)
CONST_POINTER(ConstFloats, float, 4)

// In the order of graph::Format.
const uint format_r32f = 0;
const uint format_rg32f = 1;
const uint format_rgba8 = 2;
const uint format_rgba16f = 3;
const uint format_rgba32f = 4;

/// Pixels in a plain buffer, top row first.
struct Image {
  uint64_t address;
  ivec2 size;
  uint format;
  uint padding;
};
CONST_POINTER(Images, Image, 8)

SHARED_END
