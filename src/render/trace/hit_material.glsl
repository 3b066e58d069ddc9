// The material where a ray meets a triangle. A ray has no footprint, so textures are read at a fixed, small size.
#include "render/world/texture.glsl"
#include "render/world/triangle.glsl"

const uint no_meeting = ~0u;

struct Meeting {
  float distance;
  uint id;
  vec2 weights;  // Of the second and third corners.
};

/// The base-2 logarithms of those sizes.
const int ray_color_detail = 6;
const int ray_alpha_detail = 8;

Weights weights_of(Meeting meeting) { return Weights(vec3(1.0 - meeting.weights.x - meeting.weights.y, meeting.weights), vec3(0), vec3(0)); }

Tap ray_tap(uint group, Geometry geometry, uvec3 vertices, Meeting meeting, int detail) {
  TextureGroup g = P.world.texture_groups.at[group];
  vec2 uv = mat2(g.u_axis, g.v_axis) * interpolate_uv(geometry, vertices, g.uv_set, weights_of(meeting), false)[0] + g.offset;
  return bilinear_tap(group, max(int(g.last_level) - detail, 0), uv, (g.flags & texture_mag_nearest) != 0, 1.0, false);
}

/// Rays pass through glass, the holes of a mask, and whatever is blended at less than half.
bool stops_rays(Meeting meeting) {
  Instance instance = P.world.instances.at[instance_of(meeting.id)];
  bool stops = true;
  if ((instance.flags & instance_opaque) == 0) {
    Geometry geometry = P.world.geometries.at[instance.geometry];
    Material material = P.world.materials.at[instance.material];
    uvec3 vertices = load_indices(geometry, index_in(instance, meeting.id), false);
    float alpha = material.base_color.a * interpolate_color(geometry, vertices, weights_of(meeting).at).a;
    if (material.alpha_group != no_group) {
      Tap tap = ray_tap(material.alpha_group, geometry, vertices, meeting, ray_alpha_detail);
      alpha *= filter_data(load_texels(material.alpha_group, slot_alpha, tap, false), tap).a;
    }
    float cutoff = (material.flags & material_blended) != 0 ? 0.5 : material.alpha_cutoff;
    stops = material.transmission <= 0.5 && alpha + 1e-6 >= cutoff;
  }
  return stops;
}

/// Columns: the base colour and the emission. An unlit surface only emits.
mat2x3 ray_colors(Material material, Geometry geometry, uvec3 vertices, Meeting meeting) {
  mat2x3 colors = mat2x3(material.base_color.rgb * interpolate_color(geometry, vertices, weights_of(meeting).at).rgb, material.emissive);
  uint group = material.first_group;
  if (material.group_count > 0) do {
    Tap tap = ray_tap(group, geometry, vertices, meeting, ray_color_detail);
    [[unroll]] for (int i = 0; i < 2; ++i) {
      uint slot = i == 0 ? slot_base_color : slot_emissive;
      if ((P.world.texture_groups.at[group].slots >> slot & 1) != 0) {
        colors[i] *= filter_color(load_texels(group, slot, tap, false), tap).rgb;
      }
    }
  } while (++group < material.first_group + material.group_count);
  return (material.flags & material_unlit) != 0 ? mat2x3(vec3(0), colors[0]) : colors;
}
