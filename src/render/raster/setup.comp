// A group per visible cluster, a thread per triangle.
#define DRAWS_SMALL 1
#include "render/raster/emit.glsl"

/// Returns whether the triangle was drawn here; one that crosses a plane is left to the clipping kernel.
bool set_up(mat3x4 clip, uint id, uint flags) {
  bool crosses = false, hidden = false;
  [[unroll]] for (int i = 0; i < clip_plane_count; ++i) {
    vec4 plane = clip_plane(i);
    bvec3 inside = greaterThanEqual(
        vec3(plane_distance(plane, clip[0]), plane_distance(plane, clip[1]), plane_distance(plane, clip[2])), vec3(0));
    crosses = crosses || !all(inside);
    hidden = hidden || !any(inside);
  }
  if (!crosses) return emit(clip, clip, id, flags);
  if (!hidden) {
    uint slot = atomicAdd(P.counters.at[counter_clipped], 1);
    if (slot < P.clipped_capacity) P.clipped.at[slot] = id;
  }
  return false;
}

void main() {
  if (group_index() >= ConstUints(P.counters).at[counter_clusters]) return;
  uint cluster = ConstUints(P.visible_clusters).at[group_index()];
  Instance instance = P.world.instances.at[P.world.cluster_instances.at[cluster]];
  Geometry geometry = P.world.geometries.at[instance.geometry];
  uint first = index_in(instance, cluster * cluster_triangles);
  uint count = min(geometry.triangle_count - first, cluster_triangles);

  uint drawn = 0;
  for (uint base = 0; base < count; base += GROUP_SIZE) {
    uint i = base + gl_LocalInvocationIndex;
    if (i < count) {
      Triangle t = load_triangle(instance, geometry, first + i);
      drawn += uint(set_up(t.clip, cluster * cluster_triangles + i, instance.flags));
    }
  }
  allocate_together(counter_triangles, drawn);
}
