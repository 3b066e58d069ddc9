// Lists the clusters that may touch the window, and do not wholly face away.
#include "render/kernel/kernel.glsl"
#include "render/raster/raster.h"

PARAMETERS(RasterParameters)

#include "render/raster/allocate.glsl"
#include "render/world/packing.h"
#include "render/world/triangle.glsl"

const uint hidden = ~0u;

/// How far inside a plane the box's furthest and nearest corners are. `box` holds the three half-axes and the centre,
/// in clip space.
vec2 distances(vec4 plane, mat4 box) {
  vec4 along = plane * box;
  return along.w + vec2(1.001, -1.001) * dot(abs(along.xyz), vec3(1));
}

/// `from_eye` is the cluster's centre.
bool faces_away(ClusterBounds bounds, mat3 basis, vec3 from_eye) {
  bool parallel = P.camera.orthographic != 0;
  // Into the geometry's space, where mirroring makes no difference. A basis that flattens gives NaN, and so false.
  float scale = 1.0 / max3(abs(basis[0]) + abs(basis[1]) + abs(basis[2]));
  vec3 sight = inverse(basis * scale) * ((parallel ? P.camera.forward : from_eye) * scale);
  float radius = parallel ? 0.0 : 1.01 * length(bounds.extent);
  return dot(sight, unpack_direction(bounds.axis)) > bounds.spread * length(sight) + radius;
}

/// The cluster's entry in the list, or `hidden`.
uint classify(uint cluster) {
  uint instance_index;
  GATHER(uint, instance_index, i, cluster, P.world.cluster_count - 1, P.world.cluster_instances.at[i])
  Instance instance = gather_instance(instance_index);
  if ((instance.flags & (P.solid | P.layered)) == 0) return hidden;
  ClusterBoundsList list = gather_geometry(instance.geometry).cluster_bounds;
  if (is_null(list)) return cluster;

  ClusterBounds bounds = list.at[cluster - instance.first_cluster];
  vec3 from_eye = place(instance.basis, relative_origin(instance, P.camera.eye, P.camera.eye_low), bounds.centre);
  if (bounds.spread < 1.0 && (instance.flags & P.two_sided) == 0 && faces_away(bounds, instance.basis, from_eye)) return hidden;
  mat4 box;
  [[unroll]] for (int i = 0; i < 3; ++i) box[i] = P.camera.to_clip * vec4(instance.basis[i] * bounds.extent[i], 0);
  box[3] = project(P.camera.to_clip, from_eye);

  vec2 low = vec2(P.window.origin - 1) - P.camera.half_size, high = low + vec2(P.window.size + 2);
  vec2 least = min(min(min(distances(vec4(1, 0, 0, -low.x), box), distances(vec4(-1, 0, 0, high.x), box)),
                       min(distances(vec4(0, 1, 0, -low.y), box), distances(vec4(0, -1, 0, high.y), box))),
                   min(distances(P.camera.near_plane, box), distances(P.camera.far_plane, box)));
  return least.x < 0.0 ? hidden : least.y > 0.0 ? cluster | cluster_unclipped : cluster;
}

void main() {
  FOR_EACH_ITEM(item, P.world.cluster_count) {
    uint entry = classify(is_null(P.world.cluster_order) ? item : P.world.cluster_order.at[item]);
    if (entry != hidden) P.visible_clusters.at[allocate(counter_clusters, 1)] = entry;
  }
}
