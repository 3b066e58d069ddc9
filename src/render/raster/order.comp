// A thread per tile: puts its lists of layers in the order of their depth at its centre, nearest first. Most of its
// pixels then have nothing left to sort. No result depends on it.
#include "render/raster/edges.glsl"

/// `head` is the list's place in `tiles`. A radix sort, one bit at a time, so its time is in step with the length.
void order_list(uint head, vec2 centre) {
  uint first = P.tiles.at[head];
  // The first round only finds the bits in which depths differ.
  uint bit = 0, in_any = 0, in_all = ~0u;
  if (first != 0) do {
    // Two chains: of the links that have the bit, and of the rest. A last entry is written when its next is known.
    uvec2 firsts = uvec2(0), lasts = uvec2(0), last_records = uvec2(0);
    uint link = first;
    do {
      uvec2 entry = unpackUint2x32(P.links.at[link - 1]);
      uint depth = floatBitsToUint(depth_at(load_record(entry.x), centre, ivec2(0)));
      in_any |= depth;
      in_all &= depth;
      bvec2 joins = equal(uvec2(depth & bit), uvec2(bit, bit == 0 ? 1 : 0));
      uint last = joins.x ? lasts.x : lasts.y;
      if (last != 0) P.links.at[last - 1] = packUint2x32(uvec2(joins.x ? last_records.x : last_records.y, link));
      firsts = mix(firsts, last == 0 ? uvec2(link) : firsts, joins);
      lasts = mix(lasts, uvec2(link), joins);
      last_records = mix(last_records, uvec2(entry.x), joins);
      link = entry.y;
    } while (link != 0);
    // After the first round, neither chain is empty.
    P.links.at[lasts.x - 1] = packUint2x32(uvec2(last_records.x, firsts.y));
    if (bit != 0) P.links.at[lasts.y - 1] = last_records.y;
    first = firsts.x;
    uint left = (in_any ^ in_all) & (bit == 0 ? ~0u : ~(2 * bit - 1));
    bit = left & -left;
  } while (bit != 0);
  P.tiles.at[head] = first;
}

void main() {
  FOR_EACH_ITEM(item, uint(2 * P.tile_counts.x * P.tile_counts.y)) {
    ivec2 tile = to_grid(item, P.tile_counts.x);
    uint list = tile.y < P.tile_counts.y ? list_layered : list_layered + list_cutout;
    tile.y -= tile.y < P.tile_counts.y ? 0 : P.tile_counts.y;
    order_list(tile_index(tile) * tile_words + list, screen_point(tile * tile_size + tile_size / 2));
  }
}
