// The scene as shaders see it.
#pragma once

#include "render/world/lightmap.h"

SHARED_BEGIN

/// A cluster is this many consecutive triangles of one instance. A triangle's id is its cluster's number, counted over
/// all instances, times this, plus its place in the cluster: so ids rise with draw order.
const uint cluster_triangles = 64;

// In the order of scene::Topology. All but triangles are drawn as two triangles each.
const uint topology_triangles = 0;
const uint topology_lines = 1;
const uint topology_points = 2;

/// Around a cluster's triangles, in their geometry's space.
struct ClusterBounds {
  vec3 centre;
  vec3 extent;   ///< Half the size.
  uint axis;     ///< Packed: the mean of their normals.
  float spread;  ///< The sine of an angle from the axis that no normal exceeds; 1 or more if there is none.
};
CONST_POINTER(ClusterBoundsList, ClusterBounds, 16)

/// An attribute that is absent is null.
struct Geometry {
  ConstUints indices;
  ConstLongs vertices;               ///< Two each: x and y; z and the octahedral normal.
  ConstLongs previous_vertices;      ///< As they were a frame ago.
  ConstUints tangents;               ///< Octahedral, with the lowest bit set for a negative handedness.
  ConstLongs uvs;                    ///< Set after set.
  ConstLongs colors;                 ///< Four halves.
  ConstFloats splat_axes;            ///< A mat3 each.
  ClusterBoundsList cluster_bounds;  ///< Null if they cannot be known in advance.
  uint triangle_count;
  uint vertex_count;
  uint uv_sets;
  uint topology;
  uint has_normals;
  uint padding;
};
CONST_POINTER(Geometries, Geometry, 8)

// An instance that is drawn has exactly one of the first three flags.
const uint instance_opaque = 1;
const uint instance_masked = 2;
const uint instance_transparent = 4;
const uint instance_double_sided = 8;
const uint instance_mirrored = 16;
const uint instance_masked_layer = 32;  ///< Transparent, and with an alpha mask as well.

/// One primitive, placed. The origin is the sum of two floats, which carries 48 bits of the host's double.
struct Instance {
  mat3 basis;
  vec3 origin;
  vec3 origin_low;
  uint geometry;
  uint material;
  uint node;
  uint first_cluster;
  uint flags;
};
CONST_POINTER(Instances, Instance, 16)

// In the order of scene::Slot, then the alpha channels of two colour textures, then MOZ_lightmap.
const uint slot_base_color = 0;
const uint slot_metallic_roughness = 1;
const uint slot_normal = 2;
const uint slot_occlusion = 3;
const uint slot_emissive = 4;
const uint slot_specular = 5;
const uint slot_specular_color = 6;
const uint slot_clearcoat = 7;
const uint slot_clearcoat_roughness = 8;
const uint slot_clearcoat_normal = 9;
const uint slot_sheen_color = 10;
const uint slot_sheen_roughness = 11;
const uint slot_transmission = 12;
const uint slot_thickness = 13;
const uint slot_iridescence = 14;
const uint slot_iridescence_thickness = 15;
const uint slot_anisotropy = 16;
const uint slot_diffuse_transmission = 17;
const uint slot_diffuse_transmission_color = 18;
const uint slot_alpha = 19;
const uint slot_glossiness = 20;
const uint slot_lightmap = 21;
const uint slot_count = 22;

/// A bit for each slot that holds colour, as against data.
const uint color_slots = 1U << slot_base_color | 1U << slot_emissive | 1U << slot_specular_color |
                         1U << slot_sheen_color | 1U << slot_diffuse_transmission_color | 1U << slot_lightmap;
/// The slots that every shader reads; a scene that uses others gets shaders of its own.
const uint core_slots = ((1U << slot_specular) - 1U) | 1U << slot_alpha;

// In the order of scene::Wrap.
const uint wrap_repeat = 0;
const uint wrap_clamp = 1;
const uint wrap_mirror = 2;

const uint texture_mag_nearest = 1;
const uint texture_min_nearest = 2;
const uint texture_mip_nearest = 4;

const uint no_group = ~0U;

/// Those of a material's textures that have the same size, sampler and coordinates. They are filtered together.
struct TextureGroup {
  ivec2 size;
  vec2 u_axis;  ///< KHR_texture_transform: uv becomes u * u_axis + v * v_axis + offset.
  vec2 v_axis;
  vec2 offset;
  uvec2 wrap;
  uint last_level;
  uint flags;
  uint slots;  ///< A bit for each.
  uint uv_set;
  uint last_texel;  ///< Of the last level.
  uint padding;
  uint level_offsets[16];
  uint64_t texels[slot_count];
};
CONST_POINTER(TextureGroups, TextureGroup, 8)

const uint material_unlit = 1;
const uint material_blended = 2;
const uint material_transmissive = 4;
const uint material_masked = 8;
const uint material_needs_tangents = 16;

struct Material {
  vec4 base_color;
  vec3 emissive;
  float metallic;
  vec3 specular_color;
  float roughness;
  vec3 sheen_color;
  float sheen_roughness;
  vec3 attenuation_color;
  float attenuation_distance;
  vec3 diffuse_transmission_color;
  float diffuse_transmission;
  float alpha_cutoff;  ///< Where only the nearest surface counts, alpha below this is a hole.
  float normal_scale;
  float occlusion_strength;
  float ior;
  float specular;
  float clearcoat;
  float clearcoat_roughness;
  float clearcoat_normal_scale;
  float transmission;
  float thickness;
  float dispersion;
  float iridescence;
  float iridescence_ior;
  float iridescence_thickness_min;
  float iridescence_thickness_max;
  float anisotropy;
  vec2 anisotropy_direction;
  uint flags;
  uint tangent_uv_set;
  uint first_group;  ///< Its texture groups are consecutive, the base colour's first.
  uint group_count;
  uint alpha_group;
  float lightmap_intensity;
};
CONST_POINTER(Materials, Material, 16)

struct World {
  Geometries geometries;
  Instances instances;  ///< In an InstanceOrder.
  Instances previous_instances;
  ConstUints cluster_instances;  ///< The instance that each cluster belongs to.
  ConstUints cluster_order;      ///< The clusters, instance by instance through that table. Null for 0, 1, 2...
  Materials materials;
  TextureGroups texture_groups;
  uint cluster_count;
  uint instance_count;
  uint geometry_count;
  uint material_count;
  Lightmap lightmap;
};

/// Positions are relative to the eye, on the world's axes. In clip space x / w and y / w are pixels right of and below
/// the picture's centre, and z / w is a positive depth key that is larger for nearer points.
struct Camera {
  mat4 to_clip;
  mat4 previous_to_clip;  ///< From positions relative to the previous eye.
  mat3 to_ray;            ///< From (x, y, 1) in pixels to the direction of that pixel's ray.
  vec3 eye;
  vec3 eye_low;
  vec3 previous_eye;
  vec3 previous_eye_low;
  vec3 forward;
  vec4 near_plane;  ///< In clip space; inside is positive.
  vec4 far_plane;
  vec2 half_size;  ///< Of the picture, in pixels.
  uint orthographic;
  uint padding;
};

SHARED_END
