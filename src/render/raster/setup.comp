// A thread per triangle of each visible cluster.
#define DRAWS_SMALL 1
#include "render/raster/emit.glsl"

/// Whether the triangle can be drawn as it is. One that crosses a plane is left to the clipping kernel.
bool needs_no_clipping(mat3x4 clip, uint id) {
  bool crosses = false, hidden = false;
  [[unroll]] for (int i = 0; i < clip_plane_count; ++i) {
    vec4 plane = clip_plane(i);
    bvec3 inside = greaterThanEqual(
        vec3(plane_distance(plane, clip[0]), plane_distance(plane, clip[1]), plane_distance(plane, clip[2])), vec3(0));
    crosses = crosses || !all(inside);
    hidden = hidden || !any(inside);
  }
  if (crosses && !hidden) {
    uint slot = atomicAdd(P.counters.at[counter_clipped], 1);
    if (slot < P.clipped_capacity) P.clipped.at[slot] = packUint2x32(uvec2(id, view_index));
  }
  return !crosses;
}

/// Returns how many of this thread's triangles were drawn.
uint set_up_cluster(uint entry) {
  uint cluster = entry & ~cluster_unclipped;
  Instance instance = P.world.instances.at[P.world.cluster_instances.at[cluster]];
  Geometry geometry = P.world.geometries.at[instance.geometry];
  uint first = index_in(instance, cluster * cluster_triangles);
  uint count = min(geometry.triangle_count - first, cluster_triangles);

  uint drawn = 0;
  for (uint base = 0; base < count; base += GROUP_SIZE) {
    uint i = base + gl_LocalInvocationIndex;
    if (i < count) {
      Triangle t = load_triangle(instance, geometry, first + i);
      uint id = cluster * cluster_triangles + i;
      if (entry != cluster || needs_no_clipping(t.clip, id)) drawn += uint(emit(t.clip, t.clip, id, instance.flags));
    }
  }
  return drawn;
}

void main() {
  const uint group_clusters = GROUP_ITEMS / cluster_triangles;
  uint index = group_index() * group_clusters;
  uint count = min(ConstUints(P.counters).at[counter_clusters], P.visible_capacity);
  // A GPU starts a bounded number of groups, which take the clusters in turn.
  uint end = SOFTWARE != 0 ? min(index + group_clusters, count) : count;
  uint stride = SOFTWARE != 0 ? 1 : gl_NumWorkGroups.x * gl_NumWorkGroups.y;
  if (index >= end) return;
  uint drawn = 0;
  do {
    uvec2 entry = unpackUint2x32(ConstLongs(P.visible_clusters).at[index]);
    SELECT_VIEW(entry.y);
    drawn += set_up_cluster(entry.x);
  } while ((index += stride) < end);
  allocate_together(counter_triangles, drawn);
}
