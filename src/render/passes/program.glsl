// What a feature's GLSL is given, and how its results reach the outputs. The host defines BLEND, OUTPUTS and, an
// octal digit each, their FORMATS; and it appends tripod_bind(), which sets the slots and parameters, and the
// feature's code.
#include "render/kernel/color.glsl"
#include "render/kernel/image.glsl"
#include "render/passes/pass.h"
#include "render/world/packing.h"

PARAMETERS(PassParameters)

#ifdef SURROUNDINGS
#include "render/passes/surroundings.glsl"
#endif

FrameInfo frame;
vec4 output1;
vec4 output2;
vec4 output3;
bool discarded;

struct tripod_sampler {
  Image image;
};
struct tripod_storage {
  Image image;
};
struct tripod_counter {
  uint index;
};
#define sampler2D tripod_sampler
#define image2D tripod_storage

void tripod_bind();
Image tripod_slot(uint index, uint format) { return with_format(P.slots.at[index], format); }
float tripod_value(uint index) { return P.values.at[index]; }

/// Of what range.comp has left in `values`. Its ranks order floats as integers; the least is stored inverted.
vec2 tripod_value_range() {
  uvec2 ranks = uvec2(~ConstUints(P.values).at[0], ConstUints(P.values).at[1]);
  return ranks.y == 0 ? vec2(0) : uintBitsToFloat(mix(~ranks, ranks ^ 1u << 31, notEqual(ranks >> 31, uvec2(0))));
}

bool inside(Image image, ivec2 pixel) { return all(lessThan(uvec2(pixel), uvec2(image.size))); }

vec4 texture(sampler2D slot, vec2 uv) { return sample_image(slot.image, uv); }
vec4 textureLod(sampler2D slot, vec2 uv, float level) { return sample_image(slot.image, uv); }
vec4 texelFetch(sampler2D slot, ivec2 pixel, int level) { return load_clamped(slot.image, pixel); }
ivec2 textureSize(sampler2D slot, int level) { return slot.image.size; }
ivec2 imageSize(image2D slot) { return slot.image.size; }
vec4 imageLoad(image2D slot, ivec2 pixel) { return inside(slot.image, pixel) ? load_clamped(slot.image, pixel) : vec4(0); }
void imageStore(image2D slot, ivec2 pixel, vec4 value) {
  if (inside(slot.image, pixel)) store_pixel(slot.image, pixel, value);
}

void count(tripod_counter counter, uint amount) {
#if SOFTWARE
  amount = subgroupAdd(amount);
  if (!subgroupElect()) return;
#endif
  if (amount > 0) atomicAdd(P.counters.at[counter.index], uint64_t(amount));
}
vec4 discard_fragment() {
  discarded = true;
  return vec4(0);
}
#define discard return discard_fragment()

#define FOR_EACH_OUTPUT(i) [[unroll]] for (int i = 0; i < OUTPUTS; ++i)

Image output_image(int i) { return with_format(P.outputs[i], FORMATS >> 3 * i & 7); }

vec4 load_output(int i, ivec2 pixel) { return (P.fresh_outputs >> i & 1) != 0 ? P.clear[i] : load_pixel(output_image(i), pixel); }

void begin_fragment() {
  output1 = output2 = output3 = vec4(0);
  discarded = false;
}

/// What output `i` holds once the fragment that returned `result` has met `before`.
vec4 blend(int i, vec4 result, vec4 before) {
  vec4 value = i == 0 ? result : i == 1 ? output1 : i == 2 ? output2 : output3;
  if (BLEND == blend_alpha) value = vec4(value.rgb, 1) * value.a + before * (1.0 - value.a);
  if (BLEND == blend_add) value += before;
  if (BLEND == blend_multiply) value *= before;
  return value;
}

#include "render/shadow/sun.glsl"

void start() {
  frame = P.frame;
  tripod_bind();
}
