// The second half of tile.comp: writes what a pixel sees to the list of fragments.

/// A layer this close behind a solid surface, relative to its depth key, is a decal on it and is seen.
const float decal_tolerance = 2e-6;

uint place_of(uint samples) { return uint(pixel.x | pixel.y << place_y_shift) | samples << place_samples_shift; }

#if LAYERS
bool layers_in_order;

/// Counts the layers in front of the solid surfaces and, if `store`, lists them from `first` on.
uint take_layers(bool store, uint first) {
  uint count = 0;
  float before = INFINITY;
  layers_in_order = true;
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
        float depth = depth_at(r, corner, ivec2(4));
        layers_in_order = layers_in_order && depth < before;
        before = depth;
        P.fragments.keys.at[first + count] = make_key(depth, r.id);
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
#include "render/kernel/lanes.glsl"

// A group takes fragment slots many at a time, so that threads neither queue at the counter nor interleave their
// fragments, which would mix materials in the shading.
const uint slots_at_once = 512;
uint next_slot = 0, end_slot = 0;

void release_slots() {
  for (uint i = next_slot + LANE; i < min(end_slot, P.fragments.capacity); i += GROUP_SIZE) {
    P.fragments.places.at[i] = 0;
  }
}

uint take_slots(uint count) {
  uint total, before = sum_before(count, total);
  if (next_slot + total > end_slot) {
    release_slots();
    uint wanted = max(total, slots_at_once);
    next_slot = subgroupBroadcastFirst(allocate(counter_fragment_slots, subgroupElect() ? wanted : 0));
    end_slot = next_slot + wanted;
  }
  next_slot += total;
  return next_slot - total + before;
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
  if (COUNT_ONLY != 0) return uvec2(0, layers);
  uint count = solids + layers;
  uint first = take_slots(count);
  if (first + count > P.fragments.capacity || first + count < first) return uvec2(0);
#if LAYERS
  if (layers > 0) take_layers(true, first);
  if (layers > 1 && !layers_in_order) sort_layers(first, layers);
#endif
  uint slot = first + layers, left = (1u << SAMPLES) - 1;
  if (solids > 0) do {
    uint samples = 0, id = 0;
    float depth = 0.0;
    [[unroll]] for (int s = SAMPLES - 1; s >= 0; --s) {
      bool waits = (owned[s] & left) != 0;
      samples = waits ? owned[s] : samples;
      id = waits ? nearest.ids[s] : id;
      depth = waits ? nearest.depths[s] : depth;
    }
    P.fragments.keys.at[slot] = make_key(depth, id);
    P.fragments.places.at[slot] = place_of(samples);
    left &= ~samples;
  } while (++slot < first + count);
  return uvec2(first, count);
}
