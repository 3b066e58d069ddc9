// A thread per cluster: the box that it fills as it is now posed, and a hash of all that decides its shadow.
#include "render/kernel/kernel.glsl"
#include "render/shadow/shadow.h"

PARAMETERS(SurveyParameters)

uint64_t hash;

void absorb(uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15ul;
  hash ^= hash >> 32;
}

void absorb(vec3 v) {
  absorb(pack_floats(v.xy));
  absorb(uint64_t(floatBitsToUint(v.z)));
}

/// Glass lets the light through, and points, lines and splats have no width of their own.
bool casts_shadow(Instance instance, Geometry geometry, Material material) {
  bool glass = (material.flags & material_transmissive) != 0 && material.transmission >= 0.5;
  return instance.flags != 0 && geometry.topology == topology_triangles && !glass;
}

void absorb_alpha_test(Material material) {
  absorb(vec3(material.base_color.a, material.alpha_cutoff, 0));
  if (material.alpha_group != no_group) {
    TextureGroup group = P.world.texture_groups.at[material.alpha_group];
    absorb(vec3(group.u_axis, group.offset.x));
    absorb(vec3(group.v_axis, group.offset.y));
    absorb(P.world.texture_groups.at[material.alpha_group].texels[slot_alpha]);
  }
}

/// The centre and half-size of a skinned or morphed cluster.
mat2x3 measure(Geometry geometry, uint cluster, bool has_holes) {
  vec3 low = vec3(INFINITY), high = -low;
  uint i = 3 * cluster * cluster_triangles, end = 3 * min((cluster + 1) * cluster_triangles, geometry.triangle_count);
  do {
    uint vertex = geometry.indices.at[i];
    vec3 position = vec3(unpack_floats(geometry.vertices.at[2 * vertex]), unpack_floats(geometry.vertices.at[2 * vertex + 1]).x);
    low = min(low, position);
    high = max(high, position);
    absorb(position);
    if (has_holes) {
      if (!is_null(geometry.colors)) absorb(geometry.colors.at[vertex]);
      for (uint set = 0; set < geometry.uv_sets; ++set) absorb(geometry.uvs.at[vertex + set * geometry.vertex_count]);
    }
  } while (++i < end);
  return mat2x3(0.5 * (low + high), 0.5 * (high - low));
}

ClusterBox survey(uint cluster) {
  Instance instance = P.world.instances.at[P.world.cluster_instances.at[cluster]];
  Geometry geometry = P.world.geometries.at[instance.geometry];
  Material material = P.world.materials.at[instance.material];
  if (!casts_shadow(instance, geometry, material)) return ClusterBox(0, vec3(0), vec3(0), vec3(0), vec3(0));

  hash = instance.flags;
  [[unroll]] for (int i = 0; i < 3; ++i) absorb(instance.basis[i]);
  absorb(instance.origin);
  absorb(instance.origin_low);
  bool has_holes = (instance.flags & instance_opaque) == 0;
  if (has_holes) absorb_alpha_test(material);

  mat2x3 box;
  uint own = cluster - instance.first_cluster;
  if (is_null(geometry.cluster_bounds)) {
    box = measure(geometry, own, has_holes);
  } else {
    absorb(uint64_t(geometry.vertices));
    box = mat2x3(geometry.cluster_bounds.at[own].centre, geometry.cluster_bounds.at[own].extent);
  }
  mat3 sizes = mat3(abs(instance.basis[0]), abs(instance.basis[1]), abs(instance.basis[2]));
  return ClusterBox(hash | 1, instance.origin, instance.origin_low, instance.basis * box[0], sizes * (box[1] + 1e-6 * abs(box[0])));
}

void main() {
  FOR_EACH_ITEM(cluster, P.world.cluster_count) P.boxes.at[cluster] = survey(cluster);
}
