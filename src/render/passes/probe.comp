// Writes a record of each fragment of one pixel: its triangle's id, then what tripod_record() puts.
#include "render/raster/samples.glsl"
#include "render/passes/pass.h"

PARAMETERS(ProbeParameters)

#include "render/shade/surface.glsl"

uint cursor;

void tripod_put(uint word) { P.records.at[cursor++] = word; }
void tripod_record(Surface s);

void record(uint index, uint fragment) {
  uint id = id_of(P.fragments.keys.at[fragment]);
  Surface s = surface_at(id, P.window.origin + P.pixel, centroid_of(1));
  add_material(s);
  cursor = 1 + index * P.record_words;
  tripod_put(id);
  tripod_record(s);
}

void main() {
  uvec2 span = unpackUint2x32(P.fragments.spans.at[span_index(P.pixel, P.window.size)]);
  FOR_EACH_ITEM(index, P.capacity) {
    if (index == 0) P.records.at[0] = span.y;
    if (index < span.y) record(index, span.x + index);
  }
}
