// A thread per row of tiles of a queued triangle: links the triangle into the tiles of that row that it may touch.
#include "render/raster/edges.glsl"

void bin_row(uvec2 job) {
  Record r = load_record(job.x);
  SELECT_VIEW(job.y >> row_view_shift);
  int row = int((job.y & (1u << row_view_shift) - 1) >> 2);
  const float tile_extent = float(tile_size * subpixels);

  // Where the three edges enter and leave the row.
  vec3 x = vec3(r.x), y = vec3(r.y), rise = y.yzx - y, run = x.yzx - x;
  float top = float(row) * tile_extent, bottom = top + tile_extent;
  vec3 slope = mix(run / rise, vec3(0), equal(rise, vec3(0)));
  vec3 enter = x + (clamp(y, top, bottom) - y) * slope, leave = x + (clamp(y.yzx, top, bottom) - y) * slope;
  bvec3 misses = greaterThan(max(min(y, y.yzx) - bottom, top - max(y, y.yzx)), vec3(0));
  float left = -max3(mix(-min(enter, leave), vec3(-1e9), misses));
  float right = max3(mix(max(enter, leave), vec3(-1e9), misses));
  // No sample lies within 32 subpixels of a tile's side, which leaves room for the rounding above.
  int first = max(floor_to_int((left + 16.0) / tile_extent), 0);
  int last = min(floor_to_int((right - 16.0) / tile_extent), P.tile_counts.x - 1);

  uint count = uint(max(last - first + 1, 0));
  uint link = allocate(counter_links, count);
  if (link + count > P.link_capacity || link + count < link) return;
  // A GPU has several exchanges under way before it waits for the first.
  const uint at_once = SOFTWARE != 0 ? 1 : 8;
  uint list = tile_index(ivec2(first, row)) * tile_words + (job.y & 3), end = link + count;
  if (count > 0) do {
    uint next[at_once];
    [[unroll]] for (uint i = 0; i < at_once; ++i) {
      if (i == 0 || link + i < end) next[i] = atomicExchange(P.tiles.at[list + i * tile_words], link + i + 1);
    }
    [[unroll]] for (uint i = 0; i < at_once; ++i) {
      if (i == 0 || link + i < end) P.links.at[link + i] = packUint2x32(uvec2(job.x, next[i]));
    }
    list += at_once * tile_words;
  } while ((link += at_once) < end);
}

void main() {
  // Full lists have gaps, and the host will start again.
  ConstUints counters = ConstUints(P.counters);
  bool full = counters.at[counter_records] > P.record_capacity || counters.at[counter_rows] > P.row_capacity;
  uint rows = full ? 0 : counters.at[counter_rows];
  FOR_EACH_ITEM(i, rows) bin_row(unpackUint2x32(P.rows.at[i]));
}
