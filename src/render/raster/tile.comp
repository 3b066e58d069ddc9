// A group per tile: finds the nearest surface at each sample among the tile's triangles, and lists the fragments.
// Which surface wins depends only on its key, never on the order of the lists.
// CUTOUT, LAYERS and LAYER_CUTOUT are set if there can be triangles of those kinds; FRONT_ONLY and COUNT_ONLY are
// RasterMode::listed.
#include "render/raster/edges.glsl"
#include "render/raster/cutout.glsl"

const uint no_triangle = ~0u;

/// A lane owns a column of this many pixels. On the software device that shares the cost of setting up a triangle
/// among the whole tile.
const int lane_rows = tile_size * tile_size / GROUP_SIZE;

/// The nearest solid surface at each sample of a pixel.
struct Nearest {
  float depths[SAMPLES];
  uint ids[SAMPLES];
};

ivec2 tile;
Nearest column[lane_rows];
// The pixel of the column that is being finished.
ivec2 pixel;
vec2 corner;
Nearest nearest;

uint list_head(uint list) { return ConstUints(P.tiles).at[tile_index(tile) * tile_words + list]; }

ivec2 offset_in_tile(int row) { return ivec2(LANE & 7, lane_rows == 1 ? int(LANE >> 3) : row); }

Record next_triangle(inout uint link) {
  uvec2 entry = unpackUint2x32(ConstLongs(P.links).at[link - 1]);
  link = entry.y;
  return load_record(entry.x);
}

bool beats(Nearest n, int s, float depth, uint id) {
  bool nearer = depth > n.depths[s], tied = depth == n.depths[s], earlier = id < n.ids[s];
  return nearer || (tied && earlier);
}

void take(inout Nearest n, int s, float depth, uint id, bool covered) {
  bool wins = beats(n, s, depth, id);
  n.depths[s] = wins && covered ? depth : n.depths[s];
  n.ids[s] = wins && covered ? id : n.ids[s];
}

void take_opaque_triangles() {
  [[unroll]] for (int row = 0; row < lane_rows; ++row) FOR_EACH_SAMPLE(s) {
    column[row].depths[s] = 0.0;
    column[row].ids[s] = no_triangle;
  }
  uint link = list_head(FRONT_ONLY != 0 ? list_layered : 0);
  if (link != 0) do {
    Record r = next_triangle(link);
    Edges edges = edges_from(r, tile * tile_size);
    [[unroll]] for (int row = 0; row < lane_rows; ++row) {
      int signs[SAMPLES], any_inside = -1;
      FOR_EACH_SAMPLE(s) any_inside &= signs[s] = edge_sign(edges, offset_in_tile(row), s);
      if (any_inside >= 0) {
        vec2 point = screen_point(tile * tile_size + offset_in_tile(row));
        FOR_EACH_SAMPLE(s) take(column[row], s, depth_at(r, point, sample_offset(s)), r.id, signs[s] >= 0);
      }
    }
  } while (link != 0);
}

void take_small_triangles(int row) {
  FOR_EACH_SAMPLE(s) {
    uint64_t key;
    GATHER_RUN(uint64_t, key, i, tile_index(tile) * 64 + row * GROUP_SIZE, P.small_keys.at[i * SAMPLES + s])
    take(nearest, s, unpack_floats(key).y, id_of(key), true);
    // On the software device the test would be a branch for each lane, and hard to predict.
    if (SOFTWARE != 0 || key != 0) P.small_keys.at[small_key_index(pixel, s)] = 0;
  }
}

uint coverage_of(Record r) { return coverage(edges_from(r, tile * tile_size), pixel & 7); }

void take_cutouts() {
  uint link = list_head(list_cutout);
  if (link != 0) do {
    Record r = next_triangle(link);
    uint samples = coverage_of(r);
    if (samples != 0) {
      uint wins = 0;
      FOR_EACH_SAMPLE(s) wins |= beats(nearest, s, depth_at(r, corner, sample_offset(s)), r.id) ? 1u << s : 0u;
      // The test is given all the covered samples: which of them are hidden so far depends on the order of the list.
      samples = (samples & wins) != 0 ? cut_out(r.id, corner, samples) : 0;
      FOR_EACH_SAMPLE(s) take(nearest, s, depth_at(r, corner, sample_offset(s)), r.id, covers(samples, s));
    }
  } while (link != 0);
}

#include "render/raster/fragment_list.glsl"

uvec2 finish_pixel(int row, bool inside) {
  corner = screen_point(pixel);
  nearest = column[0];
  [[unroll]] for (int other = 1; other < lane_rows; ++other) FOR_EACH_SAMPLE(s) {
    nearest.depths[s] = row == other ? column[other].depths[s] : nearest.depths[s];
    nearest.ids[s] = row == other ? column[other].ids[s] : nearest.ids[s];
  }
#if FRONT_ONLY
  FOR_EACH_SAMPLE(s) {
    nearest.depths[s] *= 1.0 - front_tolerance;
    nearest.ids[s] = no_triangle;
  }
#endif
  // Past the window's edge nothing is seen, and nothing can get in front.
  FOR_EACH_SAMPLE(s) take(nearest, s, INFINITY, no_triangle, !inside);
  if (list_head(tile_has_small) != 0) take_small_triangles(row);
  if (CUTOUT != 0) take_cutouts();
#ifdef VIEWS
  return uvec2(floatBitsToUint(nearest.ids[0] == no_triangle ? nothing_seen : nearest.depths[0]), 0);
#else
  return list_fragments();
#endif
}

/// Returns the pixels covered and the fragments listed.
uvec2 finish_tile(uint first_span) {
  bool empty = (list_head(0) | list_head(1) | list_head(2) | list_head(3) | list_head(tile_has_small)) == 0;
#ifndef VIEWS
  // On a GPU, some lanes could see the flag after another has changed it.
  if (SOFTWARE != 0 && empty && ConstUints(P.fragments.occupied).at[first_span >> 6] == 0) return uvec2(0);
  if (LANE == 0) P.fragments.occupied.at[first_span >> 6] = uint(!empty);
#endif
  if (!empty) take_opaque_triangles();
  uvec2 totals = uvec2(0);
  int row = 0;
  [[dont_unroll]] do {
    pixel = tile * tile_size + offset_in_tile(row);
    bool inside = all(lessThan(pixel, P.window.size));
    uvec2 span = uvec2(0);
    if (!empty) span = finish_pixel(row, inside);
#ifdef VIEWS
    P.depths.at[(int(VIEW.slot) * P.window.size.y + pixel.y) * P.window.size.x + pixel.x] = empty ? nothing_seen : uintBitsToFloat(span.x);
#else
    P.fragments.spans.at[first_span + row * GROUP_SIZE + LANE] = packUint2x32(span);
#endif
    totals += uvec2(span.y > 0, span.y);
  } while (++row < lane_rows);
  return totals;
}

void main() {
  uint index = group_index() * GROUP_ITEMS;
#ifdef VIEWS
  view_index = index / block_order_count(P.window.size);
  index -= view_index * block_order_count(P.window.size);
  if (view_index >= P.view_count) return;
#endif
  uint end = min(index + GROUP_ITEMS, block_order_count(P.window.size));
  uvec2 totals = uvec2(0);
  if (index < end) do {
    tile = block_order_tile(index, P.window.size) >> 3;
    if (all(lessThan(tile, P.tile_counts))) totals += finish_tile(index);
  } while ((index += tile_size * tile_size) < end);
#ifndef VIEWS
  release_slots();
  allocate_together(counter_covered_pixels, totals.x);
  allocate_together(counter_fragments, totals.y);
#endif
}
