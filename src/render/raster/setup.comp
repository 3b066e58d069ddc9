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

  uint drawn = 0, base = 0;
  do {
    uint i = base + LANE;
    small.present = false;
    if (i < count) {
      Triangle t = load_triangle(instance, geometry, first + i, true);
      uint id = cluster * cluster_triangles + i;
      if (entry != cluster || needs_no_clipping(t.clip, id)) drawn += uint(emit(t.clip, t.clip, id, instance.flags));
    }
    draw_or_hold(small);
  } while ((base += GROUP_SIZE) < count);
  return drawn;
}

void main() {
  uint count = min(ConstUints(P.counters).at[counter_clusters], P.visible_capacity);
  uint groups = gl_NumWorkGroups.x * gl_NumWorkGroups.y;
  // A GPU's groups take the clusters in turn, and the software device's take a run each.
  uint run = SOFTWARE != 0 ? (count + groups - 1) / groups : 1, stride = SOFTWARE != 0 ? 1 : groups;
  uint index = group_index() * run, end = SOFTWARE != 0 ? min(index + run, count) : count;
  if (index >= end) return;
  uint drawn = 0;
  do {
    uvec2 entry = unpackUint2x32(ConstLongs(P.visible_clusters).at[index]);
    SELECT_VIEW(entry.y);
    drawn += set_up_cluster(entry.x);
  } while ((index += stride) < end);
  draw_waiting();
  allocate_together(counter_triangles, drawn);
}
