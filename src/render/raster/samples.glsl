// Where a pixel's SAMPLES (1 or 4) coverage samples lie, and how a fragment names them.
#include "render/kernel/kernel.glsl"
#include "render/raster/raster.h"

#define FOR_EACH_SAMPLE(s) [[unroll]] for (int s = 0; s < SAMPLES; ++s)

/// In eighths of a pixel: the centre, or Vulkan's standard rotated grid.
ivec2 sample_offset(int s) { return SAMPLES == 1 ? ivec2(4) : ivec2(0x5173 >> 4 * s, 0x7531 >> 4 * s) & 7; }

/// The number of pixels in the blocks that cover a window, and the corner of the tile that starts at one of them.
uint block_order_count(ivec2 size) { return uint(((size.x + 63) >> 6) * ((size.y + 63) >> 6)) << 12; }
ivec2 block_order_tile(uint index, ivec2 size) {
  return to_grid(index >> 12, (size.x + 63) >> 6) * block_size + (ivec2(index >> 6, index >> 9) & 7) * tile_size;
}

/// A pixel's place in that order, which is also its span's.
uint span_index(ivec2 pixel, ivec2 size) {
  ivec2 block = pixel >> 6, tile = pixel >> 3 & 7, rest = pixel & 7;
  return uint((block.y * ((size.x + 63) >> 6) + block.x) << 12 | tile.y << 9 | tile.x << 6 | rest.y << 3 | rest.x);
}

ivec2 pixel_of(uint place) { return ivec2(place, place >> place_y_shift) & (max_window_size - 1); }
uint samples_of(uint place) { return place >> place_samples_shift & 15; }
bool covers(uint samples, int s) { return (samples >> s & 1) != 0; }
uint id_of(uint64_t key) { return ~unpackUint2x32(key).x; }
uint64_t make_key(float depth, uint id) { return packUint2x32(uvec2(~id, floatBitsToUint(depth))); }

/// The mean of the covered samples, from the pixel's corner. Unlike the centre, it always lies on the triangle.
vec2 centroid_of(uint samples) {
  vec3 sum = vec3(0);
  FOR_EACH_SAMPLE(s) sum += covers(samples, s) ? vec3(sample_offset(s), 8) : vec3(0);
  return sum.xy / sum.z;
}
