// Adds one render to the sum of those before it.
#include "render/kernel/image.glsl"
#include "render/temporal/temporal.h"

PARAMETERS(AccumulateParameters)

void main() {
  FOR_EACH_ITEM(index, uint(P.source.size.x * P.source.size.y)) {
    ivec2 pixel = to_grid(index, P.source.size.x);
    precise vec4 sum = load_pixel(with_format(P.source, format_rgba32f), pixel);
    if (P.first == 0) sum += load_pixel(with_format(P.sum, format_rgba32f), pixel);
    store_pixel(with_format(P.target, format_rgba32f), pixel, sum / P.divisor);
  }
}
