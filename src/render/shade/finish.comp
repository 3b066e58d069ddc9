// The finish on its own, for frames in which other passes come between the scene and the picture.
#include "render/kernel/kernel.glsl"
#include "render/shade/shade.h"

PARAMETERS(FinishParameters)

#include "render/shade/finish.glsl"

void main() {
  vec4 nothing = finish(vec4(0), FORMAT == format_rgba8);
  FOR_EACH_ITEM(i, uint(P.target.size.x * P.target.size.y)) {
    ivec2 pixel = to_grid(i, P.target.size.x);
    vec4 light = load_pixel(with_format(P.source, format_rgba32f), pixel);
    vec4 value = nothing;
    if (light != vec4(0)) value = finish(light, FORMAT == format_rgba8);
    store_pixel(with_format(P.target, FORMAT), pixel, value);
  }
  count_broken_pixels();
}
