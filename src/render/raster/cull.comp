// Lists the clusters that may touch the window.
#include "render/kernel/kernel.glsl"
#include "render/raster/raster.h"

PARAMETERS(RasterParameters)

#include "render/raster/allocate.glsl"
#include "render/world/triangle.glsl"

/// `box` holds the three half-axes and the centre, in clip space.
bool outside(vec4 plane, mat4 box) {
  vec4 distances = plane * box;
  return distances.w + 1.001 * dot(abs(distances.xyz), vec3(1)) < 0.0;
}

bool may_be_visible(uint cluster) {
  Instance instance = P.world.instances.at[P.world.cluster_instances.at[cluster]];
  if ((instance.flags & (P.solid | P.layered)) == 0) return false;
  ConstFloats bounds = P.world.geometries.at[instance.geometry].cluster_bounds;
  if (is_null(bounds)) return true;

  uint at = (cluster - instance.first_cluster) * 6;
  vec3 centre = vec3(bounds.at[at], bounds.at[at + 1], bounds.at[at + 2]);
  mat4 box;
  [[unroll]] for (int i = 0; i < 3; ++i) box[i] = P.camera.to_clip * vec4(instance.basis[i] * bounds.at[at + 3 + i], 0);
  box[3] = project(P.camera.to_clip, place(instance.basis, relative_origin(instance, P.camera.eye, P.camera.eye_low), centre));

  vec2 low = vec2(P.window.origin - 1) - P.camera.half_size, high = low + vec2(P.window.size + 2);
  return !(outside(vec4(1, 0, 0, -low.x), box) || outside(vec4(-1, 0, 0, high.x), box) ||
           outside(vec4(0, 1, 0, -low.y), box) || outside(vec4(0, -1, 0, high.y), box) ||
           outside(P.camera.near_plane, box) || outside(P.camera.far_plane, box));
}

void main() {
  FOR_EACH_ITEM(cluster, P.world.cluster_count) {
    if (may_be_visible(cluster)) P.visible_clusters.at[allocate(counter_clusters, 1)] = cluster;
  }
}
