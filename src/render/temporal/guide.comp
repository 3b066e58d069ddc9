// A thread per pixel: where its nearest surface was in the last frame. Unless the scene is MOVING, depth alone tells.
#include "render/kernel/image.glsl"
#include "render/raster/samples.glsl"
#include "render/temporal/temporal.h"

PARAMETERS(GuideParameters)

#include "render/shade/surface.glsl"

/// The logarithm of a depth in homogeneous form.
float log_depth(float depth, float w) { return w > 0.0 ? clamp(log2(max(depth / w, 1e-20)), -no_depth, no_depth) : no_depth; }

uint64_t nearest_key(ivec2 pixel) {
  uvec2 span = unpackUint2x32(P.fragments.spans.at[span_index(pixel, P.window.size)]);
  uint64_t key = 0;
  if (span.y > 0) do {
    if (samples_of(P.fragments.places.at[span.x]) != 0) key = P.fragments.keys.at[span.x];
    span += uvec2(1, -1);
  } while (key == 0 && span.y > 0);
  return key;
}

void guide(ivec2 in_window) {
  ivec2 pixel = P.window.origin + in_window;
  uint64_t key = nearest_key(in_window);
  vec2 point = vec2(pixel) + 0.5 - P.camera.half_size;
  vec4 now = P.from_clip * vec4(point, unpack_floats(key).y, 1);
  vec4 then = vec4(now.xyz + P.eye_step * now.w, now.w);
  vec4 clip = P.camera.previous_to_clip * then;
  vec2 motion = point - clip.xy / max(clip.w, 1e-20);
#if MOVING
  if (key != 0) motion = surface_at(id_of(key), pixel, vec2(0.5)).motion * 2.0 * P.camera.half_size;
#endif
  // Less than this is rounding, and a still pixel must be known to be still.
  motion = mix(vec2(0), clamp(motion, -6e4, 6e4), greaterThan(abs(motion), vec2(1.0 / 256.0)));
  float w = key != 0 ? now.w : 0.0;
  store_pixel(with_format(P.guide, format_rgba16f), pixel,
              vec4(motion, log_depth(dot(P.camera.forward, now.xyz), w), log_depth(dot(P.previous_forward, then.xyz), w)));
}

void main() {
  FOR_EACH_ITEM(index, block_order_count(P.window.size)) {
    ivec2 pixel = block_order_tile(first_, P.window.size) + (ivec2(index, index >> 3) & 7);
    if (all(lessThan(pixel, P.window.size))) guide(pixel);
  }
}
