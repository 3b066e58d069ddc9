// Snaps a triangle that needs no more clipping, and sends it down one of two routes: a small one writes its samples at
// once with atomics, and any other is queued for the tiles that it touches.
#include "render/raster/edges.glsl"
#include "render/world/triangle.glsl"

/// By the pixels of its bounding box. Atomics are cheap on a GPU and dear on a CPU.
bool is_small(ivec2 size) { return SOFTWARE != 0 ? max(size.x, size.y) <= 4 : size.x * size.y <= (SAMPLES > 1 ? 128 : 256); }

const int clip_plane_count = 6;

/// In clip space, inside positive. The sides come first: they leave short edges for the near plane to cut precisely.
vec4 clip_plane(int i) {
  vec2 centre = screen_point(P.window.size / 2);
  if (i < 2) return i == 0 ? vec4(1, 0, 0, guard_band - centre.x) : vec4(-1, 0, 0, guard_band + centre.x);
  if (i < 4) return i == 2 ? vec4(0, 1, 0, guard_band - centre.y) : vec4(0, -1, 0, guard_band + centre.y);
  return i == 4 ? P.camera.near_plane : P.camera.far_plane;
}

float plane_distance(vec4 plane, vec4 point) {
  precise float distance = plane.x * point.x + plane.y * point.y + plane.z * point.z + plane.w * point.w;
  return distance;
}

/// From the corners as they were before snapping and clipping, so that coplanar triangles agree.
vec3 depth_plane(mat3x4 clip) {
  ScreenPlane plane = screen_plane(clip);
  vec3 scaled = clip[0].z * plane.n + (clip[1].z - clip[0].z) * plane.u + (clip[2].z - clip[0].z) * plane.v;
  return abs(plane.volume) > 1e-30 ? scaled / plane.volume : vec3(0);
}

void draw_small(Record r, mat3x4 whole, ivec2 low, ivec2 high) {
  Edges edges = small_edges_from(r, low);
  ivec2 pixel = low;
  // First the coverage of all pixels, then one atomic per covered sample: lanes stay busy in both loops.
  do {
    ivec2 start = pixel;
    uint64_t covered = 0;
    int slot = 0;
    do {
      covered |= uint64_t(coverage(edges, pixel - low)) << 4 * slot;
      pixel = pixel.x < high.x ? pixel + ivec2(1, 0) : ivec2(low.x, pixel.y + 1);
    } while (++slot < 16 && pixel.y <= high.y);
    uvec2 left = unpackUint2x32(covered);
    uint marked_tile = ~0u;
    if (covered != 0) r.plane = depth_plane(whole);
    if (covered != 0) do {
      int bit = left.x != 0 ? findLSB(left.x) : 32 + findLSB(left.y);
      left = left.x != 0 ? uvec2(left.x & (left.x - 1), left.y) : uvec2(0, left.y & (left.y - 1));
      ivec2 hit = ivec2(low.x, start.y) + to_grid(uint(start.x - low.x + (bit >> 2)), high.x - low.x + 1);
      float depth = depth_at(r, screen_point(hit), sample_offset(bit & 3));
      uint64_t key = make_key(depth, r.id), held = 0;
      uint index = small_key_index(hit, bit & 3);
#if SOFTWARE
      // A CPU waits for one atomic's cache miss before it starts the next, but overlaps those of plain loads.
      GATHER(uint64_t, held, i, index, P.last_small_key, P.small_keys.at[i])
#endif
      if (key >= held) {
        atomicMax(P.small_keys.at[index], key);
        uint tile = tile_index(hit >> 3);
        if (tile != marked_tile) P.tiles.at[tile * tile_words + tile_has_small] = 1;
        marked_tile = tile;
      }
    } while ((left.x | left.y) != 0);
  } while (pixel.y <= high.y);
}

void queue_for_tiles(Record r, int first_row, int last_row, uint list) {
  uint rows = uint(last_row - first_row + 1);
  uint record = allocate(counter_records, 1);
  uint first = allocate(counter_rows, rows);
  if (record >= P.record_capacity || first + rows > P.row_capacity) return;
  store_record(record, r);
  list |= view_index << row_view_shift;
  for (uint i = 0; i < rows; ++i) P.rows.at[first + i] = packUint2x32(uvec2(record, (uint(first_row) + i) << 2 | list));
}

/// `piece` is the triangle `whole`, or a part of it. Returns whether it was drawn.
bool emit(mat3x4 piece, mat3x4 whole, uint id, uint flags) {
  Record r;
  vec3 depths;
  ivec2 middle = P.window.size / 2;
  [[unroll]] for (int i = 0; i < 3; ++i) {
    precise vec3 point = piece[i].xyz * (1.0 / piece[i].w);
    // Snapped before it is shifted, so that every window agrees.
    precise vec2 from_middle = roundEven(point.xy * subpixels) - screen_point(middle) * subpixels;
    ivec2 snapped = round_to_int(from_middle) + middle * subpixels;
    r.x[i] = snapped.x;
    r.y[i] = snapped.y;
    depths[i] = point.z;
  }

  // Samples lie on a lattice of rows and columns; a bounding box that falls between two of either covers none.
  const int pitch = subpixels / SAMPLES;
  ivec2 first = (ivec2(min_of(r.x), min_of(r.y)) + pitch / 2 - 1) & -pitch;
  ivec2 last = (ivec2(max_of(r.x), max_of(r.y)) - pitch / 2) & -pitch;
  ivec2 low = max(first >> 8, 0), high = min(last >> 8, P.window.size - 1);
  int64_t area = int64_t(r.x[1] - r.x[0]) * (r.y[2] - r.y[0]) - int64_t(r.x[2] - r.x[0]) * (r.y[1] - r.y[0]);
  // With y pointing down, a counter-clockwise triangle has a negative area.
  bool culled = (area < 0) == ((flags & instance_mirrored) != 0) && (flags & P.two_sided) == 0;
  bvec4 misses = greaterThan(ivec4(first, low), ivec4(last, high));
  if (any(bvec3(area == 0, culled, any(misses)))) return false;

  r.x = area < 0 ? r.x.xzy : r.x;
  r.y = area < 0 ? r.y.xzy : r.y;
  r.range = max(vec2(-max3(-depths), max3(depths)), 1e-30);
  r.id = id;
  uint list = ((flags & P.layered) != 0 ? list_layered : 0) | ((flags & P.cutout) != 0 ? list_cutout : 0);
#if DRAWS_SMALL
  if (list == 0 && max(max_of(r.x) - min_of(r.x), max_of(r.y) - min_of(r.y)) < 64 * subpixels && is_small(high - low + 1)) {
    draw_small(r, whole, low, high);
    return true;
  }
#endif
  r.plane = depth_plane(whole);
  queue_for_tiles(r, low.y >> 3, high.y >> 3, list);
  return true;
}
