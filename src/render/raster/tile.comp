// A thread per pixel: finds the nearest surface at each sample among the tile's triangles, and lists the fragments.
// Which surface wins depends only on its key, never on the order of the lists.
// CUTOUT, LAYERS and LAYER_CUTOUT are set if there can be triangles of those kinds.
#include "render/raster/edges.glsl"
#include "render/raster/cutout.glsl"

const uint no_triangle = ~0u;
/// A layer this close behind a solid surface, relative to its depth key, is a decal on it and is seen.
const float decal_tolerance = 2e-6;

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

ivec2 offset_in_tile(int row) { return ivec2(gl_LocalInvocationIndex & 7, lane_rows == 1 ? int(gl_LocalInvocationIndex >> 3) : row); }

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
  uint link = list_head(0);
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

void take_small_triangles() {
  FOR_EACH_SAMPLE(s) {
    uint64_t key = P.small_keys.at[small_key_index(pixel, s)];
    take(nearest, s, unpack_floats(key).y, id_of(key), true);
    if (key != 0) P.small_keys.at[small_key_index(pixel, s)] = 0;
  }
}

uint coverage_of(Record r) { return coverage(edges_from(r, tile * tile_size), pixel & 7); }

void take_cutouts() {
  uint link = list_head(list_cutout);
  if (link != 0) do {
    Record r = next_triangle(link);
    uint samples = coverage_of(r);
    if (samples != 0) {
      FOR_EACH_SAMPLE(s) samples &= beats(nearest, s, depth_at(r, corner, sample_offset(s)), r.id) ? ~0u : ~(1u << s);
      if (samples != 0) samples = cut_out(r.id, corner, samples);
      FOR_EACH_SAMPLE(s) take(nearest, s, depth_at(r, corner, sample_offset(s)), r.id, covers(samples, s));
    }
  } while (link != 0);
}

uint place_of(uint samples) { return uint(pixel.x | pixel.y << place_y_shift) | samples << place_samples_shift; }

#if LAYERS
/// Counts the layers in front of the solid surfaces and, if `store`, lists them from `first` on.
uint take_layers(bool store, uint first) {
  uint count = 0;
  [[unroll]] for (uint list = list_layered; list <= list_layered + LAYER_CUTOUT; ++list) {
    uint link = list_head(list);
    if (link != 0) do {
      Record r = next_triangle(link);
      uint samples = coverage_of(r);
      FOR_EACH_SAMPLE(s) {
        samples &= depth_at(r, corner, sample_offset(s)) >= nearest.depths[s] * (1.0 - decal_tolerance) ? ~0u : ~(1u << s);
      }
      if (store && samples != 0) {
        uint kept = list == list_layered ? samples : cut_out(r.id, corner, samples);
        P.fragments.keys.at[first + count] = make_key(depth_at(r, corner, ivec2(4)), r.id);
        P.fragments.places.at[first + count] = place_of(kept) | place_layer;
      }
      count += uint(samples != 0);
    } while (link != 0);
  }
  return count;
}

/// Shell sort, nearest first. The pieces of a clipped triangle can tie on their key; their samples then decide.
void sort_layers(uint first, uint count) {
  Longs keys = P.fragments.keys;
  Uints places = P.fragments.places;
  for (uint gap = max(count * 5 / 11, 1u); gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
    for (uint i = first + gap; i < first + count; ++i) {
      uint64_t key = keys.at[i];
      uint place = places.at[i], j = i;
      for (; j >= first + gap; j -= gap) {
        uint64_t other_key = keys.at[j - gap];
        uint other_place = places.at[j - gap];
        if (other_key > key || (other_key == key && other_place >= place)) break;
        keys.at[j] = other_key;
        places.at[j] = other_place;
      }
      keys.at[j] = key;
      places.at[j] = place;
    }
  }
}
#endif

#if SOFTWARE
// A group takes fragment slots many at a time, so that threads neither queue at the counter nor interleave their
// fragments, which would mix materials in the shading.
const uint slots_at_once = 512;
uint next_slot = 0, end_slot = 0;

void release_slots() {
  for (uint i = next_slot + gl_LocalInvocationIndex; i < min(end_slot, P.fragments.capacity); i += GROUP_SIZE) {
    P.fragments.places.at[i] = 0;
  }
}

uint take_slots(uint count) {
  uint total = subgroupAdd(count);
  if (next_slot + total > end_slot) {
    release_slots();
    uint wanted = max(total, slots_at_once);
    next_slot = subgroupBroadcastFirst(allocate(counter_fragment_slots, subgroupElect() ? wanted : 0));
    end_slot = next_slot + wanted;
  }
  next_slot += total;
  return next_slot - total + subgroupExclusiveAdd(count);
}
#else
void release_slots() {}
uint take_slots(uint count) { return allocate_together(counter_fragment_slots, count); }
#endif

/// Returns the pixel's first fragment and their count.
uvec2 list_fragments() {
  // A surface is listed at the first sample that it owns, with all of them.
  uint owned[SAMPLES];
  uint solids = 0, layers = 0;
  FOR_EACH_SAMPLE(s) {
    uint same = 0;
    FOR_EACH_SAMPLE(other) same |= nearest.ids[other] == nearest.ids[s] ? 1u << other : 0u;
    owned[s] = nearest.ids[s] != no_triangle && (same & ((1u << s) - 1)) == 0 ? same : 0u;
    solids += uint(owned[s] != 0);
  }
#if LAYERS
  layers = take_layers(false, 0);
#endif
  uint count = solids + layers;
  uint first = take_slots(count);
  if (first + count > P.fragments.capacity || first + count < first) return uvec2(0);
#if LAYERS
  if (layers > 0) take_layers(true, first);
  if (layers > 1) sort_layers(first, layers);
#endif
  uint slot = first + layers;
  FOR_EACH_SAMPLE(s) {
    if (owned[s] != 0) {
      P.fragments.keys.at[slot] = make_key(nearest.depths[s], nearest.ids[s]);
      P.fragments.places.at[slot] = place_of(owned[s]);
      ++slot;
    }
  }
  return uvec2(first, count);
}

uvec2 finish_pixel(int row, bool inside) {
  corner = screen_point(pixel);
  nearest = column[0];
  [[unroll]] for (int other = 1; other < lane_rows; ++other) FOR_EACH_SAMPLE(s) {
    nearest.depths[s] = row == other ? column[other].depths[s] : nearest.depths[s];
    nearest.ids[s] = row == other ? column[other].ids[s] : nearest.ids[s];
  }
  // Past the window's edge nothing is seen, and nothing can get in front.
  FOR_EACH_SAMPLE(s) take(nearest, s, INFINITY, no_triangle, !inside);
  if (list_head(tile_has_small) != 0) take_small_triangles();
  if (CUTOUT != 0) take_cutouts();
  return list_fragments();
}

/// Returns the pixels covered and the fragments listed.
uvec2 finish_tile() {
  bool empty = (list_head(0) | list_head(1) | list_head(2) | list_head(3) | list_head(tile_has_small)) == 0;
  if (!empty) take_opaque_triangles();
  uvec2 totals = uvec2(0);
  int row = 0;
  [[dont_unroll]] do {
    pixel = tile * tile_size + offset_in_tile(row);
    bool inside = all(lessThan(pixel, P.window.size));
    uvec2 span = uvec2(0);
    if (!empty) span = finish_pixel(row, inside);
    if (inside) P.fragments.spans.at[span_index(pixel, P.window.size)] = packUint2x32(span);
    totals += uvec2(span.y > 0, span.y);
  } while (++row < lane_rows);
  return totals;
}

void main() {
  uint index = group_index() * GROUP_ITEMS, end = min(index + GROUP_ITEMS, block_order_count(P.window.size));
  uvec2 totals = uvec2(0);
  if (index < end) do {
    tile = block_order_tile(index, P.window.size) >> 3;
    if (all(lessThan(tile, P.tile_counts))) totals += finish_tile();
  } while ((index += tile_size * tile_size) < end);
  release_slots();
  allocate_together(counter_covered_pixels, totals.x);
  allocate_together(counter_fragments, totals.y);
}
