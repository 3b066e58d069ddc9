// A splat as it falls on the picture, and the way back from its number to its cloud.
#include "render/kernel/kernel.glsl"
#include "render/splat/splat.h"

/// At an offset d from the centre, the Gaussian is 2^-(u^2 + v^2), with u = (d.x - shear d.y) rate.x, v = d.y rate.y.
/// Unlike an inverted covariance, this form stays exact for a long thin splat that lies aslant.
struct SplatFootprint {
  vec2 centre;  // In pixels from the picture's corner.
  vec2 rate;
  float shear;
  float limit;  // It is cut off where u^2 + v^2 passes this.
  float depth;
  vec4 color;
};

void store_footprint(SplatLists lists, uint splat, SplatFootprint f) {
  uint first = splat * footprint_longs;
  lists.footprints.at[first] = pack_floats(f.centre);
  lists.footprints.at[first + 1] = pack_floats(f.rate);
  lists.footprints.at[first + 2] = pack_floats(vec2(f.shear, f.limit));
  lists.footprints.at[first + 3] = pack_floats(vec2(f.depth, f.color.a));
  lists.footprints.at[first + 4] = pack_halves(vec4(clamp(f.color.rgb, -65504.0, 65504.0), 0));
}

SplatFootprint load_footprint(SplatLists lists, uint splat) {
  ConstLongs from = ConstLongs(lists.footprints);
  uint first = splat * footprint_longs;
  vec2 third = unpack_floats(from.at[first + 2]), fourth = unpack_floats(from.at[first + 3]);
  return SplatFootprint(unpack_floats(from.at[first]), unpack_floats(from.at[first + 1]), third.x, third.y, fourth.x,
                        vec4(unpack_halves(from.at[first + 4]).rgb, fourth.y));
}

/// Half the width and height of the box around it.
vec2 half_extent(SplatFootprint f) {
  vec2 reach = sqrt(f.limit) / f.rate;
  return vec2(length(vec2(reach.x, f.shear * reach.y)), reach.y);
}

uint cloud_of(SplatLists lists, uint splat) {
  uint low = 0, count = lists.cloud_count;
  if (count > 1) do {
    uint step = count >> 1;
    low += lists.clouds.at[low + step].first <= splat ? step : 0;
    count -= step;
  } while (count > 1);
  return low;
}

mat3 load_axes(ConstFloats axes, uint vertex) {
  mat3 m;
  [[unroll]] for (int i = 0; i < 9; ++i) m[i / 3][i % 3] = axes.at[9 * vertex + i];
  return m;
}
