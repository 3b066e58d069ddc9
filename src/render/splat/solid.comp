// The scene's splats in a pass that shades the nearest surface, once its meshes have been drawn. They count as a
// surface at the splat that takes a pixel past half opaque.
#include "render/splat/walk.glsl"
#include "render/splat/surface.glsl"

const uint no_splat = ~0u;

float furthest[PIXELS];
uint found[PIXELS];

void open_pixel(int p, ivec2 pixel) {
  uvec2 span = meshes_at(pixel);
  furthest[p] = INFINITY;
  if (span.y > 0) furthest[p] = depth_of_fragment(span.x);
  found[p] = no_splat;
  clearness[p] = 1.0;
}

void meet(int p, ivec2 pixel, uint splat, SplatFootprint f, float falloff) {
  float left = clearness[p] * (f.depth <= furthest[p] ? 1.0 - f.color.a * falloff : 1.0);
  found[p] = all(bvec2(left <= 0.5, clearness[p] > 0.5)) ? splat : found[p];
  clearness[p] = left <= 0.5 ? 0.0 : left;
}

bool close_pixel(int p, ivec2 pixel) {
  if (found[p] != no_splat) {
    begin_fragment();
    vec4 result = fragment(splat_surface(found[p], load_footprint(splat_pass.lists, found[p]), pixel));
    if (!discarded) FOR_EACH_OUTPUT(i) store_pixel(output_image(i), pixel, blend(i, result, vec4(0)));
  }
  return clearness[p] < 1.0 || furthest[p] < INFINITY;
}

#include "render/trace/rays.glsl"
