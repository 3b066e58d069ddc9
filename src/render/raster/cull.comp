// Lists the clusters that may touch the window.
#include "render/kernel/kernel.glsl"
#include "render/raster/raster.h"

PARAMETERS(RasterParameters)

#include "render/raster/allocate.glsl"
#include "render/world/triangle.glsl"

const uint hidden = ~0u;

/// How far inside a plane the box's furthest and nearest corners are. `box` holds the three half-axes and the centre,
/// in clip space.
vec2 distances(vec4 plane, mat4 box) {
  vec4 along = plane * box;
  return along.w + vec2(1.001, -1.001) * dot(abs(along.xyz), vec3(1));
}

/// The cluster's entry in the list, or `hidden`.
uint classify(uint cluster) {
  Instance instance = P.world.instances.at[P.world.cluster_instances.at[cluster]];
  if ((instance.flags & (P.solid | P.layered)) == 0) return hidden;
  ConstFloats bounds = P.world.geometries.at[instance.geometry].cluster_bounds;
  if (is_null(bounds)) return cluster;

  uint at = (cluster - instance.first_cluster) * 6;
  vec3 centre = vec3(bounds.at[at], bounds.at[at + 1], bounds.at[at + 2]);
  mat4 box;
  [[unroll]] for (int i = 0; i < 3; ++i) box[i] = P.camera.to_clip * vec4(instance.basis[i] * bounds.at[at + 3 + i], 0);
  box[3] = project(P.camera.to_clip, place(instance.basis, relative_origin(instance, P.camera.eye, P.camera.eye_low), centre));

  vec2 low = vec2(P.window.origin - 1) - P.camera.half_size, high = low + vec2(P.window.size + 2);
  vec2 least = min(min(min(distances(vec4(1, 0, 0, -low.x), box), distances(vec4(-1, 0, 0, high.x), box)),
                       min(distances(vec4(0, 1, 0, -low.y), box), distances(vec4(0, -1, 0, high.y), box))),
                   min(distances(P.camera.near_plane, box), distances(P.camera.far_plane, box)));
  return least.x < 0.0 ? hidden : least.y > 0.0 ? cluster | cluster_unclipped : cluster;
}

void main() {
  FOR_EACH_ITEM(cluster, P.world.cluster_count) {
    uint entry = classify(cluster);
    if (entry != hidden) P.visible_clusters.at[allocate(counter_clusters, 1)] = entry;
  }
}
