// One level of the backdrop from the one before.
#include "render/kernel/image.glsl"
#include "render/shade/shade.h"

PARAMETERS(HalveParameters)

void main() {
  FOR_EACH_ITEM(i, uint(P.target.size.x * P.target.size.y)) {
    ivec2 pixel = to_grid(i, P.target.size.x);
    vec4 mean = sample_image(with_format(P.source, format_rgba16f), (vec2(pixel) + 0.5) / vec2(P.target.size));
    store_pixel(with_format(P.target, format_rgba16f), pixel, mean);
  }
}
