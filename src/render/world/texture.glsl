// Material textures: anisotropic trilinear filtering in arithmetic, the same on every device.
//
//   Footprint footprint = footprint_of(group, uv);
//   do { Tap tap = next_tap(footprint); sum += filter_data(texels, tap); } while (footprint.more);
#include "render/world/texel_layout.h"

const float max_anisotropy = 8.0;
/// Probes lie this many footprint widths apart; a bilinear probe is two texels wide, so they still overlap.
const float probe_spacing = 1.4;
/// A level whose share would be less than this is not read; the blend steepens to make up for it.
const float least_level_share = 0.125;

/// A pixel's footprint in a group of textures, and how far along it the probes have come. They are spread over its
/// length, on the two levels that match its width; the coarser level's texels are twice as long, so it needs half.
struct Footprint {
  uint group;
  mat3x2 uv;
  vec2 span;  // From the first probe to the last.
  bool nearest;
  float exact_level;
  int level;
  float share;
  float coarse_share;
  float probes;
  float probe;
  bool more;
};

/// `uv` is as interpolate_uv() gives it. All lanes must have the same group.
Footprint footprint_of(uint group, mat3x2 uv) {
  TextureGroup g = P.world.texture_groups.at[group];
  Footprint f;
  f.group = group;
  f.uv = mat2(g.u_axis, g.v_axis) * uv;
  f.uv[0] += g.offset;

  vec2 dx = f.uv[1] * vec2(g.size), dy = f.uv[2] * vec2(g.size);
  float len = clamp(sqrt(max(dot(dx, dx), dot(dy, dy))), 1e-6, 1e6);
  f.nearest = (g.flags & (len > 1.0 ? texture_min_nearest : texture_mag_nearest)) != 0;
  bool isotropic = f.nearest || g.last_level == 0;
  float width = isotropic ? len : clamp(abs(dx.x * dy.y - dx.y * dy.x) / len, len * (1.0 / max_anisotropy), len);
  f.exact_level = clamp(log2(width), 0.0, float(g.last_level));
  float finer = floor(f.exact_level + ((g.flags & texture_mip_nearest) != 0 ? 0.5 : least_level_share));
  f.level = round_to_int(finer);
  f.coarse_share = max((f.exact_level - finer - least_level_share) * (1.0 / (1.0 - 2.0 * least_level_share)), 0.0);
  f.coarse_share = (g.flags & texture_mip_nearest) != 0 ? 0.0 : f.coarse_share;
  f.share = 1.0 - f.coarse_share;

  float stretch = max(len / max(width, 1.0), 1.0);
  f.probes = max(floor(stretch * (1.0 / probe_spacing) + 0.5), 1.0);
  f.span = (dot(dx, dx) > dot(dy, dy) ? f.uv[1] : f.uv[2]) * (1.0 - 1.0 / stretch) * (2.0 / 3.0);
  f.probe = 0.0;
  return f;
}

/// One bilinear probe: four texels, the same in each texture of the group, and their weights in the whole filter.
struct Tap {
  ivec4 texels;
  vec4 weights;
  vec2 fraction;
  vec2 size;
  float weight;
};

/// `alike` is whether all lanes have the same group.
Tap bilinear_tap(uint group, int level, vec2 uv, bool nearest, float weight, bool alike) {
  TextureGroup g = P.world.texture_groups.at[group];
  uint first_texel;
  GATHER_IF(alike, uint, first_texel, i, level, g.last_level, P.world.texture_groups.at[group].level_offsets[i])
  ivec2 size = max(g.size >> level, 1), last = size - 1;
  bvec2 repeats = equal(g.wrap, uvec2(wrap_repeat));
  vec2 unrepeated = mix(uv, 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0), equal(g.wrap, uvec2(wrap_mirror)));
  vec2 position = clamp(mix(unrepeated, fract(uv), repeats), 0.0, 1.0) * vec2(size) - 0.5;
  vec2 corner = floor(position);
  vec2 f = nearest ? step(0.5, position - corner) : position - corner;
  ivec2 low = clamp(round_to_int(corner), ivec2(-1), last), high = low + 1;
  low = mix(low, mix(ivec2(0), last, repeats), lessThan(low, ivec2(0)));
  high = mix(high, mix(last, ivec2(0), repeats), greaterThan(high, last));

  ivec2 columns = ivec2(column_offset(low.x), column_offset(high.x)) + int(first_texel);
  ivec2 rows = ivec2(row_offset(low.y, size.x), row_offset(high.y, size.x));
  vec2 across = vec2(1.0 - f.x, f.x), down = vec2(1.0 - f.y, f.y) * weight;
  return Tap(columns.xyxy + rows.xxyy, across.xyxy * down.xxyy, f, vec2(size), weight);
}

Tap next_tap(inout Footprint f) {
  vec2 uv = f.uv[0] + f.span * ((f.probe - 0.5 * (f.probes - 1.0)) / max(f.probes - 1.0, 1.0));
  Tap tap = bilinear_tap(f.group, f.level, uv, f.nearest, f.share / f.probes, true);
  f.probe += 1.0;
  bool level_done = f.probe >= f.probes;
  f.more = !level_done || f.coarse_share > 0.0;
  f.level += int(level_done);
  f.probe = level_done ? 0.0 : f.probe;
  f.probes = level_done ? ceil(0.5 * f.probes) : f.probes;
  f.share = level_done ? f.coarse_share : f.share;
  f.coarse_share = level_done ? 0.0 : f.coarse_share;
  return tap;
}

ivec4 load_texels(uint group, uint slot, Tap tap, bool alike) {
  ConstUints texels = ConstUints(P.world.texture_groups.at[group].texels[slot]);
  uvec4 four;
  [[unroll]] for (int corner = 0; corner < 4; ++corner) {
    GATHER_IF(alike, uint, four[corner], i, tap.texels[corner], P.world.texture_groups.at[group].last_texel, texels.at[i])
  }
  return ivec4(four);
}

vec4 filter_data(ivec4 texels, Tap tap) {
  vec4 sum;
  [[unroll]] for (int i = 0; i < 4; ++i) sum[i] = dot(vec4(texels >> 8 * i & 255), tap.weights);
  return sum * (1.0 / 255.0);
}

/// Colour is made linear before it is filtered, as glTF asks.
vec4 filter_color(ivec4 texels, Tap tap) {
  vec4 sum = vec4(0);
  [[unroll]] for (int i = 0; i < 3; ++i) {
    vec4 roots = vec4(texels >> 10 * i & 1023);
    sum[i] = dot(roots * roots, tap.weights);
  }
  return sum * (1.0 / (1023.0 * 1023.0));
}
