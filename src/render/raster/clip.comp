// Cuts the few triangles that cross the near plane, the far plane or the guard band (Sutherland and Hodgman 1974).
#define DRAWS_SMALL 0
#include "render/raster/emit.glsl"

const int max_corners = 3 + clip_plane_count;

/// Always from the inside corner, so that two triangles cut their shared edge at the same point.
vec4 cut(vec4 inside, float inside_distance, vec4 outside, float outside_distance) {
  precise vec4 point = inside + (outside - inside) * (inside_distance / (inside_distance - outside_distance));
  return point;
}

void clip_triangle(uvec2 entry) {
  uint id = entry.x;
  SELECT_VIEW(entry.y);
  Instance instance = P.world.instances.at[instance_of(id)];
  mat3x4 whole = load_triangle(instance, P.world.geometries.at[instance.geometry], index_in(instance, id), false).clip;

  // Two polygons, which take turns as input and output.
  vec4 corners[2 * max_corners];
  [[unroll]] for (int i = 0; i < 3; ++i) corners[i] = whole[i];
  int count = 3;
  [[dont_unroll]] for (int i = 0; i < clip_plane_count && count > 0; ++i) {
    vec4 plane = clip_plane(i);
    int from = (i & 1) * max_corners, to = max_corners - from, kept = 0;
    vec4 a = corners[from + count - 1];
    for (int j = 0; j < count; ++j) {
      vec4 b = corners[from + j];
      float da = plane_distance(plane, a), db = plane_distance(plane, b);
      bool a_inside = da >= 0.0, b_inside = db >= 0.0;
      if (a_inside != b_inside && kept < max_corners) {
        corners[to + kept++] = cut(a_inside ? a : b, max(da, db), a_inside ? b : a, min(da, db));
      }
      if (b_inside && kept < max_corners) corners[to + kept++] = b;
      a = b;
    }
    count = kept;
  }

  bool drawn = false;
  for (int i = 2; i < count; ++i) drawn = emit(mat3x4(corners[0], corners[i - 1], corners[i]), whole, id, instance.flags) || drawn;
  allocate(counter_triangles, uint(drawn));
}

void main() {
  uint count = min(P.counters.at[counter_clipped], P.clipped_capacity);
  FOR_EACH_ITEM(i, count) clip_triangle(unpackUint2x32(P.clipped.at[i]));
}
