// A histogram of the luminance of what is drawn. Each pixel is shared between two bins, in whole sixteenths, so the
// sums do not depend on their order.
#include "render/kernel/image.glsl"
#include "render/temporal/temporal.h"

PARAMETERS(MeterParameters)

void meter(ivec2 cell) {
  ivec2 pixel = floor_to_int((vec2(cell) + 0.5) / vec2(P.grid) * vec2(P.color.size));
  vec4 light = load_clamped(with_format(P.color, format_rgba32f), pixel);
  float luminance = dot(light.rgb, vec3(0.2126, 0.7152, 0.0722)) / light.a;
  // No exposure changes black, or the background.
  if (!(light.a > 0.0 && luminance > exp2(darkest_stop)) || isinf(luminance)) return;
  uint place = uint(round_to_int(clamp((log2(luminance) - darkest_stop) * bins_per_stop, 0.0, luminance_bins - 2.0) * 16.0));
  atomicAdd(P.bins.at[place >> 4], 16 - (place & 15));
  atomicAdd(P.bins.at[(place >> 4) + 1], place & 15);
}

void main() {
  FOR_EACH_ITEM(index, uint(P.grid.x * P.grid.y)) meter(to_grid(index, P.grid.x));
}
