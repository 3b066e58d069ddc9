// What every kernel starts from. The host defines SOFTWARE, GROUP_SIZE and GROUP_ITEMS.
//
// On the software device `break` and `continue` only mask lanes off, so a loop that tests at the top runs its body once
// more with no lane on; and a load from an address that all lanes share is then still made. So a loop that is hot, or
// that follows such addresses, is written `if (more) do ... while (more)`.
#include "render/kernel/shared.h"

layout(local_size_x = GROUP_SIZE) in;

/// This invocation's number in its group. The software device works the usual name out with divisions.
#if SOFTWARE
#define LANE gl_SubgroupInvocationID
#else
#define LANE gl_LocalInvocationIndex
#endif

#include "render/kernel/gather.glsl"

/// Declares the kernel's parameters, which are then `P`.
#define PARAMETERS(Type) CONST_POINTER(ParameterPointer, Type, 16) layout(push_constant) uniform Push { ParameterPointer parameter_pointer; };
#define P parameter_pointer.at[0]

const float PI = 3.14159265;
const float INFINITY = uintBitsToFloat(0x7f800000u);

/// The software device hands each thread one contiguous run of groups; transposing spreads every run over the picture.
uint group_index() {
  return SOFTWARE != 0 ? gl_WorkGroupID.x * gl_NumWorkGroups.y + gl_WorkGroupID.y
                       : gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

/// Runs the following statement for this invocation's share of `count` items; each group takes GROUP_ITEMS of them.
#define FOR_EACH_ITEM(item, count)                                                                           \
  for (uint first_ = group_index() * GROUP_ITEMS, end_ = min(first_ + GROUP_ITEMS, count), item = first_ + LANE; \
       first_ < end_; first_ += GROUP_SIZE, item += GROUP_SIZE)                                              \
    if (item < end_)

/// Runs `statement` with `name` equal to `value`. The software device takes one distinct value at a time, which turns
/// the loads that depend on it from gathers into scalar loads.
#if SOFTWARE
#define WITH_UNIFORM(name, value, statement)   \
  for (;;) {                                   \
    uint name = subgroupBroadcastFirst(value); \
    if (name == value) {                       \
      statement;                               \
      break;                                   \
    }                                          \
  }
#else
#define WITH_UNIFORM(name, value, statement) { uint name = value; statement; }
#endif

CONST_POINTER(LongPairs, uint64_t[2], 8)

#define is_null(pointer) (uint64_t(pointer) == 0)

vec2 unpack_floats(uint64_t pair) { return uintBitsToFloat(unpackUint2x32(pair)); }
uint64_t pack_floats(vec2 pair) { return packUint2x32(floatBitsToUint(pair)); }
vec4 unpack_halves(uint64_t four) {
  uvec2 words = unpackUint2x32(four);
  return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}
vec3 unpack_rgb9e5(int bits) { return vec3(ivec3(bits, bits >> 9, bits >> 18) & 511) * intBitsToFloat(((bits >> 27 & 31) + 103) << 23); }

#if SOFTWARE
/// To the nearest even, as packHalf2x16 rounds, which the software device spells out at several times the length.
uint64_t pack_halves(vec4 four) {
  ivec4 bits = floatBitsToInt(four), size = bits & 0x7fffffff;
  // Adding 0.5 rounds to the steps of a subnormal half. A normal one changes bias, and its rounding may carry.
  precise vec4 stepped = intBitsToFloat(size) + 0.5;
  ivec4 normal = min(size - (112 << 23) + 0xfff + (size >> 13 & 1) >> 13, 0x7c00);
  ivec4 halves = mix(normal, floatBitsToInt(stepped) - 0x3f000000, lessThan(size, ivec4(113 << 23)));
  halves = mix(halves, ivec4(0x7e00), greaterThan(size, ivec4(0x7f800000))) | bits >> 16 & 0x8000;
  return packUint2x32(uvec2(halves.xz | halves.yw << 16));
}
#else
uint64_t pack_halves(vec4 four) { return packUint2x32(uvec2(packHalf2x16(four.xy), packHalf2x16(four.zw))); }
#endif

/// To the nearest, for |x| < 2^22. The software device converts floats to integers lane by lane, at some 70
/// instructions; adding 1.5 * 2^23 leaves the integer in the low bits instead.
int round_to_int(float x) {
  precise float shifted = x + 12582912.0;
  return floatBitsToInt(shifted) - 0x4b400000;
}
ivec2 round_to_int(vec2 v) { return ivec2(round_to_int(v.x), round_to_int(v.y)); }
int floor_to_int(float x) { return round_to_int(floor(x)); }
ivec2 floor_to_int(vec2 v) { return round_to_int(floor(v)); }

/// `index` as (column, row), without the integer division that the software device also does lane by lane.
ivec2 to_grid(uint index, int width) {
  int row = round_to_int(float(int(index)) / float(width));
  int column = int(index) - row * width;
  return column < 0 ? ivec2(column + width, row - 1) : ivec2(column, row);
}

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
/// Zero for a zero vector.
vec3 safe_normalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

/// The inverse transpose up to a positive factor. Unlike that, it exists for a basis that flattens.
mat3 normal_matrix(mat3 m) {
  m *= 1.0 / max(max3(abs(m[0]) + abs(m[1]) + abs(m[2])), 1e-30);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return dot(cofactors[0], m[0]) < 0.0 ? -cofactors : cofactors;
}
