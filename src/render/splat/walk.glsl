// The frame of a kernel that draws splats. A group takes a tile, and each invocation PIXELS of it: on the software
// device a column, so that one splat is met by all 64 pixels in straight-line code. The kernel defines:
//   open_pixel()   which starts a pixel, and sets its `clearness` to 1;
//   meet()         for each splat that may touch it, front to back, until its clearness has fallen below `opaque`;
//   close_pixel()  which writes it, and returns whether it shows anything.
#include "render/passes/program.glsl"
#include "render/raster/samples.glsl"
#include "render/splat/footprint.glsl"

#define PIXELS (tile_size * tile_size / GROUP_SIZE)
#define FOR_EACH_PIXEL(p) [[unroll]] for (int p = 0; p < PIXELS; ++p)

SplatPass splat_pass;

const float opaque = 1e-4;

float clearness[PIXELS];

void open_pixel(int p, ivec2 pixel);
/// `falloff` is 0 where the splat has been cut off, and for a pixel that wants no more.
void meet(int p, ivec2 pixel, uint splat, SplatFootprint f, float falloff);
bool close_pixel(int p, ivec2 pixel);

ivec2 first_pixel;
ivec2 own_pixel(int p) { return first_pixel + ivec2(0, p * GROUP_SIZE / tile_size); }
bool in_window(ivec2 pixel) { return all(lessThan(pixel, P.window.origin + P.window.size)); }

/// The first fragment and the count of the meshes at a pixel.
uvec2 meshes_at(ivec2 pixel) {
  return unpackUint2x32(P.fragments.spans.at[span_index(min(pixel - P.window.origin, P.window.size - 1), P.window.size)]);
}

/// In metres along the view axis.
float depth_of_fragment(uint index) {
  float key = unpack_floats(P.fragments.keys.at[index]).y, at_eye = P.camera.to_clip[3].z;
  return P.camera.orthographic != 0 ? (key - at_eye) / (P.camera.to_clip * vec4(P.camera.forward, 0)).z : at_eye / key;
}

void meet_pixels(uint splat, SplatFootprint f) {
  vec2 d = vec2(first_pixel) + 0.5 - f.centre;
  vec2 first = vec2(d.x - f.shear * d.y, d.y) * f.rate, down = vec2(-f.shear, 1) * f.rate;
  FOR_EACH_PIXEL(p) {
    vec2 uv = p == 0 ? first : first + down * float(p * GROUP_SIZE / tile_size);
    float power = dot(uv, uv), falloff = exp2(-power);
    meet(p, own_pixel(p), splat, f, all(bvec2(power <= f.limit, clearness[p] >= opaque)) ? falloff : 0.0);
  }
}

bool wants_more() {
  float most = 0.0;
  FOR_EACH_PIXEL(p) most = max(most, clearness[p]);
  return most >= opaque;
}

uvec2 entry_at(uint index) { return unpackUint2x32(splat_pass.lists.entries.at[index]); }

/// The first entry of a bin, or of those after it.
uint start_of(uint bin) {
  uint low = 0, high = splat_pass.lists.entry_count;
  if (low < high) do {
    uint middle = (low + high) >> 1;
    bool before = entry_at(middle).y >> entry_bin_shift < bin;
    low = before ? middle + 1 : low;
    high = before ? high : middle;
  } while (low < high);
  return low;
}

#if SOFTWARE
void walk(uint first, uint end, uint tile_bit) {
  do {
    uint own = first + LANE;
    uint hits = subgroupBallot(all(bvec2(own < end, (entry_at(min(own, end - 1)).y & tile_bit) != 0))).x;
    if (hits != 0) {
      do {
        uint splat = entry_at(first + findLSB(hits)).x;
        meet_pixels(splat, load_footprint(splat_pass.lists, splat));
        hits &= hits - 1;
      } while (hits != 0);
      end = subgroupBallot(wants_more()).x != 0 ? end : 0;
    }
    first += GROUP_SIZE;
  } while (first < end);
}
#else
// The group fetches a batch of entries together, and keeps the footprints of those that touch its tile.
const uint batch_size = 128;
shared SplatFootprint batch_footprints[batch_size];
shared uint batch_splats[batch_size];
shared uint batch_hits[batch_size / 32];
shared bool batch_wanted;

void walk(uint first, uint end, uint tile_bit) {
  uint lane = LANE;
  for (; first < end; first += batch_size) {
    barrier();
    if (lane < batch_size / 32) batch_hits[lane] = 0;
    batch_wanted = false;
    barrier();
    if (wants_more()) batch_wanted = true;
    [[unroll]] for (uint part = 0; part < batch_size; part += GROUP_SIZE) {
      uint slot = part + lane;
      uvec2 entry = entry_at(min(first + slot, end - 1));
      if (first + slot < end && (entry.y & tile_bit) != 0) {
        batch_footprints[slot] = load_footprint(splat_pass.lists, entry.x);
        batch_splats[slot] = entry.x;
        atomicOr(batch_hits[slot >> 5], 1u << (slot & 31));
      }
    }
    barrier();
    if (!batch_wanted) break;
    for (uint word = 0; word < batch_size / 32; ++word) {
      for (uint hits = batch_hits[word]; hits != 0; hits &= hits - 1) {
        uint slot = 32 * word + findLSB(hits);
        meet_pixels(batch_splats[slot], batch_footprints[slot]);
      }
    }
  }
}
#endif

/// Returns how many of this invocation's pixels show anything.
uint draw_tile(ivec2 corner) {
  first_pixel = P.window.origin + corner + (ivec2(LANE, LANE >> 3) & 7);
  FOR_EACH_PIXEL(p) {
    open_pixel(p, min(own_pixel(p), P.window.origin + P.window.size - 1));
    clearness[p] = in_window(own_pixel(p)) ? clearness[p] : 0.0;
  }
  ivec2 bin = corner >> 5, tile = corner >> 3 & 3;
  uint bin_index = uint(bin.y * splat_pass.lists.bins_across + bin.x);
  uint first = start_of(bin_index), end = start_of(bin_index + 1);
  if (first < end) walk(first, end, 1u << (4 * tile.y + tile.x));
  uint shown = 0;
  FOR_EACH_PIXEL(p) {
    if (in_window(own_pixel(p))) shown += uint(close_pixel(p, own_pixel(p)));
  }
  return shown;
}

shared uint group_shown;

void main() {
  uint first = group_index() * GROUP_ITEMS, end = first + GROUP_ITEMS, shown = 0;
  if (first >= block_order_count(P.window.size)) return;
  start();
  splat_pass = SplatPasses(P.splats).at[0];
  if (LANE == 0) group_shown = 0;
  barrier();
  do {
    ivec2 corner = block_order_tile(first, P.window.size);
    if (all(lessThan(corner, P.window.size))) shown += draw_tile(corner);
    first += tile_size * tile_size;
  } while (first < end);
  count_lookups();
  atomicAdd(group_shown, shown);
  barrier();
  if (LANE == 0 && group_shown > 0) atomicAdd(splat_pass.lists.counters.at[splat_pixels], uint64_t(group_shown));
}
