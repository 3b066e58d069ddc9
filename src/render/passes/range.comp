// The least and the greatest finite value of an image's first channel, as tripod_value_range() reads them.
#include "render/kernel/image.glsl"
#include "render/passes/pass.h"

PARAMETERS(ExportParameters)

void main() {
  uvec2 extremes = uvec2(0);
  FOR_EACH_ITEM(index, uint(P.source.size.x * P.source.size.y)) {
    float value = load_pixel(with_format(P.source, FORMAT), to_grid(index, P.source.size.x)).x;
    uint bits = floatBitsToUint(value);
    uint rank = bits >> 31 != 0 ? ~bits : bits | 1u << 31;
    extremes = isnan(value) || isinf(value) ? extremes : max(extremes, uvec2(~rank, rank));
  }
  // Reading first spares most lanes the atomic; a stale value only costs one.
  if (extremes.x > P.target.at[0]) atomicMax(P.target.at[0], extremes.x);
  if (extremes.y > P.target.at[1]) atomicMax(P.target.at[1], extremes.y);
}
