// Small triangles, which write their own samples with atomics.
#include "render/raster/edges.glsl"

struct SmallTriangle {
  Record record;
  ivec2 low;  // The pixels of its bounding box, inclusive.
  ivec2 high;
  uint view;
  bool present;
};

uint64_t key_at(Record r, ivec2 pixel, int s) { return make_key(depth_at(r, screen_point(pixel), sample_offset(s)), r.id); }

uint small_flag_index(ivec2 pixel) { return tile_index(pixel >> 3) * tile_words + tile_has_small; }

// Each route has is_small(), by the pixels of the bounding box; draw_or_hold(), which all lanes must call; and
// draw_waiting(), to finish with.
#if SOFTWARE
#include "render/raster/small_shared_out.glsl"
#else
bool is_small(ivec2 size) { return size.x * size.y <= (SAMPLES > 1 ? 128 : 256); }

void draw_or_hold(SmallTriangle t) {
  if (!t.present) return;
  Edges edges = small_edges_from(t.record, t.low);
  ivec2 pixel = t.low;
  // First the coverage of 16 pixels, then one atomic per covered sample: lanes stay busy in both loops.
  do {
    ivec2 start = pixel;
    uint64_t covered = 0;
    int slot = 0;
    do {
      covered |= uint64_t(coverage(edges, pixel - t.low)) << 4 * slot;
      pixel = pixel.x < t.high.x ? pixel + ivec2(1, 0) : ivec2(t.low.x, pixel.y + 1);
    } while (++slot < 16 && pixel.y <= t.high.y);
    uint marked = ~0u;
    for (uvec2 left = unpackUint2x32(covered); (left.x | left.y) != 0;) {
      int bit = left.x != 0 ? findLSB(left.x) : 32 + findLSB(left.y);
      left = left.x != 0 ? uvec2(left.x & (left.x - 1), left.y) : uvec2(0, left.y & (left.y - 1));
      ivec2 hit = ivec2(t.low.x, start.y) + to_grid(uint(start.x - t.low.x + (bit >> 2)), t.high.x - t.low.x + 1);
      atomicMax(P.small_keys.at[small_key_index(hit, bit & 3)], key_at(t.record, hit, bit & 3));
      if (small_flag_index(hit) != marked) P.tiles.at[marked = small_flag_index(hit)] = 1;
    }
  } while (pixel.y <= t.high.y);
}

void draw_waiting() {}
#endif
