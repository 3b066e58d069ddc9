// A thread per fragment: each visible surface of a pixel is shaded once, at the centroid of the samples it covers.
#include "render/raster/samples.glsl"
#include "render/shade/shade.h"

PARAMETERS(ShadeParameters)

#include "render/shade/surface.glsl"
#if SHADOWS
#include "render/shadow/fragment_shadow.glsl"
#endif
#include "render/shade/lighting.glsl"

void store_value(uint fragment, vec4 value) {
  P.values.at[2 * fragment] = pack_floats(value.xy);
  P.values.at[2 * fragment + 1] = pack_floats(value.zw);
}

void shade(uint first, uint fragment) {
  uint place;
  uint64_t key;
  GATHER_RUN(uint, place, i, first, P.fragments.places.at[i])
  GATHER_RUN(uint64_t, key, i, first, P.fragments.keys.at[i])
  uint id = id_of(key);
#if TRANSMISSION
  bool transmissive = false;
  if ((place & place_layer) != 0) {
    transmissive = (P.world.materials.at[P.world.instances.at[instance_of(id)].material].flags & material_transmissive) != 0;
  }
  if (transmissive != (P.backdrop_levels > 0)) {
    if (transmissive) store_value(fragment, vec4(0));
    return;
  }
#endif
  if (samples_of(place) == 0) return;
  Surface s = surface_at(id, P.window.origin + pixel_of(place), centroid_of(samples_of(place)));
#if SHADOWS
  receive_shadows(s, fragment);
#endif
  add_material(s);
  store_value(fragment, radiance(s, fragment) * s.base_color.a);
}

void main() {
#ifdef LIGHTING
  start();
#endif
  FOR_EACH_ITEM(fragment, P.fragments.count) shade(first_, fragment);
#if SHADOWS
  count_lookups();
#endif
}

#include "render/passes/lighting.glsl"
