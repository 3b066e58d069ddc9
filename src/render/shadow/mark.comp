// A thread per fragment, or with GROUND per pixel: enters the pages that its lookups will want in a table.
#include "render/kernel/kernel.glsl"
#include "render/shadow/shadow.h"

PARAMETERS(MarkParameters)

#include "render/shadow/ground.glsl"

/// Nearly every name is there already, which a read that goes past the core's own cache finds out.
layout(buffer_reference, scalar, buffer_reference_align = 8) coherent buffer SharedLongs { uint64_t at[]; };

const uint max_probes = 32;

uvec2 last_marked = uvec2(0);

void mark(uvec2 name) {
  SharedLongs marks = SharedLongs(P.marks);
  uint64_t word = packUint2x32(name), found;
  uint probe = 0, mask = P.mark_mask;
  do {
    uint cell = (first_cell(name) + probe) & mask;
    found = marks.at[cell];
    if (found == 0) found = atomicCompSwap(marks.at[cell], 0ul, word);
  } while (found != 0 && found != word && ++probe < max_probes);
  if (probe == max_probes) marks.at[mask + 1] = 1;
  last_marked = name;
}

void mark_point(vec3 anchor) {
  uint index = 0;
  do {
    ShadowLight light = MAPS.lights.at[index];
    if (reaches(light, anchor)) {
      uvec2 name = name_of(index, site_of(light, anchor));
      if (name != last_marked) mark(name);
    }
  } while (++index < MAPS.light_count);
}

void main() {
#if GROUND
  FOR_EACH_ITEM(index, block_order_count(P.window.size)) {
    vec3 point;
    if (sees_ground(index, block_order_tile(first_, P.window.size), point)) mark_point(point);
  }
#else
  FOR_EACH_ITEM(fragment, P.fragments.count) {
    if (samples_of(P.fragments.places.at[fragment]) != 0) mark_point(anchor_of(fragment));
  }
#endif
}
