// A thread per splat in view, front to back: counts the bins in its box or, with WRITE, makes an entry for each.
#include "render/splat/footprint.glsl"

PARAMETERS(BinParameters)

/// Room for rounding, in pixels.
const float slack = 0.05;

/// A bit for each tile of a bin that has a pixel's centre, or nearly, inside the footprint.
uint tiles_touched(SplatFootprint f, vec2 extent, ivec2 bin) {
  vec2 corner = vec2(P.window.origin + bin * bin_size) + 0.5 - f.centre;
  // The height at which the ellipse reaches furthest right; it reaches furthest left as far the other way.
  float widest = f.shear * extent.y * (extent.y / extent.x);
  float margin = slack + 1e-3 * extent.x;
  uint tiles = 0;
  [[unroll]] for (int row = 0; row < 4; ++row) {
    float top = corner.y + float(row * tile_size) - slack, bottom = top + float(tile_size - 1) + 2.0 * slack;
    vec2 y = clamp(vec2(-widest, widest), top, bottom), v = y * f.rate.y;
    vec2 x = f.shear * y + vec2(-1, 1) * (sqrt(max(f.limit - v * v, 0.0)) / f.rate.x + margin) - corner.x;
    ivec2 columns = round_to_int(clamp(vec2(ceil((x.x - float(tile_size - 1)) / tile_size), floor(x.y / tile_size) + 1.0), 0.0, 4.0));
    uint touched = ((1u << columns.y) - 1) & ~((1u << columns.x) - 1);
    tiles |= top <= extent.y && bottom >= -extent.y ? touched << 4 * row : 0;
  }
  return tiles;
}

void enter(uint place) {
  uint splat = unpackUint2x32(P.order.at[place]).x;
  ivec4 box = ivec4(uvec4(P.boxes.at[splat]) >> uvec4(0, 8, 16, 24) & 255);
#if WRITE
  SplatFootprint f = load_footprint(P.lists, splat);
  vec2 extent = half_extent(f);
  uint entry = P.offsets.at[place];
  ivec2 bin = box.xy;
  do {
    uint key = uint(bin.y * P.lists.bins_across + bin.x) << entry_bin_shift | tiles_touched(f, extent, bin);
    P.lists.entries.at[entry++] = packUint2x32(uvec2(splat, key));
    bin = bin.x < box.z ? ivec2(bin.x + 1, bin.y) : ivec2(box.x, bin.y + 1);
  } while (bin.y <= box.w);
#else
  P.offsets.at[place] = (box.z - box.x + 1) * (box.w - box.y + 1);
#endif
}

void main() {
  FOR_EACH_ITEM(place, P.count) enter(place);
}
