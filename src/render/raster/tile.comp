// A thread per pixel: finds the nearest surface at each sample among the tile's triangles, and lists the fragments.
// Which surface wins depends only on its key, never on the order of the lists.
// CUTOUT, LAYERS and LAYER_CUTOUT are set if there can be triangles of those kinds.
#include "render/raster/edges.glsl"
#include "render/raster/cutout.glsl"

const uint no_triangle = ~0u;
/// A layer this close behind a solid surface, relative to its depth key, is a decal on it and is seen.
const float decal_tolerance = 2e-6;

ivec2 tile;
ivec2 pixel;
vec2 corner;
float depths[SAMPLES];
uint ids[SAMPLES];

uint list_head(uint list) { return ConstUints(P.tiles).at[tile_index(tile) * tile_words + list]; }

/// Steps along a list. Returns the samples of this pixel that the triangle covers.
uint next_triangle(inout uint link, out Record r) {
  uvec2 entry = unpackUint2x32(ConstLongs(P.links).at[link - 1]);
  link = entry.y;
  r = load_record(entry.x);
  return coverage(edges_from(r, tile * tile_size), pixel & 7);
}

void take_small_triangles() {
  FOR_EACH_SAMPLE(s) {
    uint64_t key = P.small_keys.at[small_key_index(pixel) + s];
    depths[s] = unpack_floats(key).y;
    ids[s] = id_of(key);
    if (key != 0) P.small_keys.at[small_key_index(pixel) + s] = 0;
  }
}

void take_solid(Record r, uint samples, bool cutout) {
  float candidates[SAMPLES];
  FOR_EACH_SAMPLE(s) {
    candidates[s] = depth_at(r, corner, sample_offset(s));
    bool nearer = candidates[s] > depths[s], tied = candidates[s] == depths[s], earlier = r.id < ids[s];
    samples &= nearer || (tied && earlier) ? ~0u : ~(1u << s);
  }
  if (cutout && samples != 0) samples = cut_out(r.id, corner, samples);
  FOR_EACH_SAMPLE(s) {
    depths[s] = covers(samples, s) ? candidates[s] : depths[s];
    ids[s] = covers(samples, s) ? r.id : ids[s];
  }
}

void take_solids(uint list) {
  uint link = list_head(list);
  if (link != 0) do {
    Record r;
    uint samples = next_triangle(link, r);
    if (samples != 0) take_solid(r, samples, list == list_cutout);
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
      Record r;
      uint samples = next_triangle(link, r);
      FOR_EACH_SAMPLE(s) {
        samples &= depth_at(r, corner, sample_offset(s)) >= depths[s] * (1.0 - decal_tolerance) ? ~0u : ~(1u << s);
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
uint take_slots(uint count) { return allocate(counter_fragment_slots, count); }
#endif

/// Returns the pixel's first fragment and their count.
uvec2 list_fragments() {
  // A surface is listed at the first sample that it owns, with all of them.
  uint owned[SAMPLES];
  uint solids = 0, layers = 0;
  FOR_EACH_SAMPLE(s) {
    uint same = 0;
    FOR_EACH_SAMPLE(other) same |= ids[other] == ids[s] ? 1u << other : 0u;
    owned[s] = ids[s] != no_triangle && (same & ((1u << s) - 1)) == 0 ? same : 0u;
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
      P.fragments.keys.at[slot] = make_key(depths[s], ids[s]);
      P.fragments.places.at[slot] = place_of(owned[s]);
      ++slot;
    }
  }
  return uvec2(first, count);
}

/// A pixel past the window's edge starts with nothing able to get in front.
uvec2 resolve_pixel(bool inside) {
  corner = screen_point(pixel);
  FOR_EACH_SAMPLE(s) {
    depths[s] = 0.0;
    ids[s] = no_triangle;
  }
  if (list_head(tile_has_small) != 0) take_small_triangles();
  FOR_EACH_SAMPLE(s) depths[s] = inside ? depths[s] : INFINITY;
  take_solids(0);
#if CUTOUT
  take_solids(list_cutout);
#endif
  return list_fragments();
}

void main() {
  uint index = group_index() * GROUP_ITEMS, end = min(index + GROUP_ITEMS, block_order_count(P.window.size));
  uint covered = 0, fragments = 0;
  if (index < end) do {
    tile = block_order_tile(index, P.window.size) >> 3;
    if (all(lessThan(tile, P.tile_counts))) {
      bool empty = (list_head(0) | list_head(1) | list_head(2) | list_head(3) | list_head(tile_has_small)) == 0;
      int base = 0;
      [[dont_unroll]] do {
        int i = base + int(gl_LocalInvocationIndex);
        pixel = tile * tile_size + ivec2(i & 7, i >> 3);
        bool inside = all(lessThan(pixel, P.window.size));
        uvec2 span = uvec2(0);
        if (!empty) span = resolve_pixel(inside);
        if (inside) P.fragments.spans.at[pixel.y * P.window.size.x + pixel.x] = packUint2x32(span);
        covered += uint(span.y > 0);
        fragments += span.y;
      } while ((base += GROUP_SIZE) < tile_size * tile_size);
    }
  } while ((index += tile_size * tile_size) < end);
  release_slots();
  allocate(counter_fragments, fragments);
  allocate(counter_covered_pixels, covered);
}
