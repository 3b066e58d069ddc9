// The finish on its own, for frames in which other passes come between the scene and the picture.
#include "render/kernel/kernel.glsl"
#include "render/shade/shade.h"

PARAMETERS(FinishParameters)

#include "render/shade/finish.glsl"

void main() {
  FOR_EACH_ITEM(i, uint(P.target.size.x * P.target.size.y)) {
    ivec2 pixel = to_grid(i, P.target.size.x);
    vec4 light = load_pixel(with_format(P.source, format_rgba32f), pixel);
    store_pixel(with_format(P.target, FORMAT), pixel, finish(light, FORMAT == format_rgba8));
  }
}
