// Small triangles, which write their own samples with atomics.
#include "render/raster/edges.glsl"

struct SmallTriangle {
  Record record;
  ivec2 low;  // The pixels of its bounding box, inclusive.
  ivec2 high;
  uint view;
  bool present;
};

/// By the pixels of its bounding box. Atomics are cheap on a GPU and dear on a CPU.
bool is_small(ivec2 size) { return SOFTWARE != 0 ? max(size.x, size.y) <= 4 : size.x * size.y <= (SAMPLES > 1 ? 128 : 256); }

void draw_small(SmallTriangle t) {
  Record r = t.record;
  ivec2 low = t.low, high = t.high;
  SELECT_VIEW(t.view);
  Edges edges = small_edges_from(r, low);
  ivec2 pixel = low;
  // First the coverage of all pixels, then one atomic per covered sample: lanes stay busy in both loops.
  do {
    ivec2 start = pixel;
    uint64_t covered = 0;
    int slot = 0;
    do {
      covered |= uint64_t(coverage(edges, pixel - low)) << 4 * slot;
      pixel = pixel.x < high.x ? pixel + ivec2(1, 0) : ivec2(low.x, pixel.y + 1);
    } while (++slot < 16 && pixel.y <= high.y);
    uvec2 left = unpackUint2x32(covered);
    uint marked_tile = ~0u;
    if (covered != 0) do {
      int bit = left.x != 0 ? findLSB(left.x) : 32 + findLSB(left.y);
      left = left.x != 0 ? uvec2(left.x & (left.x - 1), left.y) : uvec2(0, left.y & (left.y - 1));
      ivec2 hit = ivec2(low.x, start.y) + to_grid(uint(start.x - low.x + (bit >> 2)), high.x - low.x + 1);
      float depth = depth_at(r, screen_point(hit), sample_offset(bit & 3));
      uint64_t key = make_key(depth, r.id), held = 0;
      uint index = small_key_index(hit, bit & 3);
#if SOFTWARE
      // A CPU waits for one atomic's cache miss before it starts the next, but overlaps those of plain loads.
      GATHER(uint64_t, held, i, index, P.last_small_key, P.small_keys.at[i])
#endif
      if (key >= held) {
        atomicMax(P.small_keys.at[index], key);
        uint tile = tile_index(hit >> 3);
        if (tile != marked_tile) P.tiles.at[tile * tile_words + tile_has_small] = 1;
        marked_tile = tile;
      }
    } while ((left.x | left.y) != 0);
  } while (pixel.y <= high.y);
}

#if SOFTWARE && defined(SCATTERED)
// Drawing takes as long for one lane as for all, and small objects leave most lanes with nothing to draw. So triangles
// wait, in the first lanes, until no more fit. All lanes must call draw_or_hold().
SmallTriangle waiting;
uint waiting_count = 0;

void draw_waiting() {
  uint view = view_index;  // The cluster under way may have more triangles.
  if (LANE < waiting_count) draw_small(waiting);
  SELECT_VIEW(view);
  waiting_count = 0;
}

void draw_or_hold(SmallTriangle t) {
  // `source` is the lane that holds the nth triangle, for n = LANE.
  uint count = 0, source = 0;
#define COUNT_LANE(k) source = LANE == count ? k : source; count += subgroupBroadcast(uint(t.present), k);
  COUNT_LANE(0) COUNT_LANE(1) COUNT_LANE(2) COUNT_LANE(3) COUNT_LANE(4) COUNT_LANE(5) COUNT_LANE(6) COUNT_LANE(7)
  if (waiting_count + count > GROUP_SIZE) draw_waiting();
  source = subgroupShuffle(source, (LANE - waiting_count) & 7);
#define JOIN(field) { bool is_new = LANE >= waiting_count; t.field = subgroupShuffle(t.field, source); waiting.field = is_new ? t.field : waiting.field; }
  JOIN(record.x) JOIN(record.y) JOIN(record.plane) JOIN(record.range) JOIN(record.id) JOIN(low) JOIN(high) JOIN(view)
  waiting_count += count;
}
#else
void draw_waiting() {}

void draw_or_hold(SmallTriangle t) {
  if (t.present) draw_small(t);
}
#endif
