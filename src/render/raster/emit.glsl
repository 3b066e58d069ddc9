// Snaps a triangle that needs no more clipping, and sends it down one of two routes: a small one is left in `small`, for
// the caller to draw, and any other is queued for the tiles that it touches.
#include "render/raster/edges.glsl"
#include "render/raster/small.glsl"
#include "render/world/triangle.glsl"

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

void queue_for_tiles(Record r, int first_row, int last_row, uint list) {
  uint rows = uint(last_row - first_row + 1);
  uint record = allocate(counter_records, 1);
  uint first = allocate(counter_rows, rows);
  if (record >= P.record_capacity || first + rows > P.row_capacity) return;
  store_record(record, r);
  list |= view_index << row_view_shift;
  for (uint i = 0; i < rows; ++i) P.rows.at[first + i] = packUint2x32(uvec2(record, (uint(first_row) + i) << 2 | list));
}

SmallTriangle small;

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
  r.plane = depth_plane(whole);
#if DRAWS_SMALL
  bool narrow = max(max_of(r.x) - min_of(r.x), max_of(r.y) - min_of(r.y)) < 64 * subpixels;
  small = SmallTriangle(r, low, high, view_index, all(bvec3(list == 0, narrow, is_small(high - low + 1))));
  if (small.present) return true;
#endif
  queue_for_tiles(r, low.y >> 3, high.y >> 3, list);
  return true;
}
