// A fragment's geometry and textured material inputs. Whatever a kernel does not use, the compiler removes.
// UV_SETS is how many sets the materials use; EXTENDED_TEXTURES has a bit for each slot beyond the core that they do.
// SCATTERED is set if lanes seldom show the same instance, so that the software device had better not take one at a time.
#include "render/shade/lightmap.glsl"
#include "render/world/packing.h"
#include "render/world/texture.glsl"
#include "render/world/triangle.glsl"

// BARE is defined if nothing has textures, tangents or vertex colours, which are then not even looked for.
#ifdef BARE
const bool bare = true;
#else
const bool bare = false;
#endif
const bool one_at_a_time = SOFTWARE != 0 && SCATTERED == 0;

struct Surface {
  vec3 position;
  vec3 from_eye;
  vec3 view;
  vec3 normal;
  vec3 geometric_normal;
  vec4 tangent;
  vec2 uv;
  vec2 uv1;
  vec4 color;
  float depth;
  vec3 barycentric;
  float edge_distance;
  bool front_facing;
  bool lit;
  float mip_level;
  vec2 motion;
  ivec2 pixel;
  uint node;
  uint material;
  uint triangle;
  uint material_flags;

  vec4 base_color;
  float metallic;
  float roughness;
  float occlusion;
  vec3 emissive;
  float ior;
  float specular;
  vec3 specular_color;
  float clearcoat;
  float clearcoat_roughness;
  vec3 clearcoat_normal;
  vec3 sheen_color;
  float sheen_roughness;
  float transmission;
  float thickness;
  vec3 attenuation_color;
  float attenuation_distance;
  float dispersion;
  float iridescence;
  float iridescence_ior;
  float iridescence_thickness;
  float anisotropy;
  vec3 anisotropy_direction;
  float diffuse_transmission;
  vec3 diffuse_transmission_color;
  vec3 lightmap;
  bool lightmapped;
};

// What interpolate() leaves for apply_material().
mat3x2 surface_uvs[UV_SETS];
mat2x3 surface_steps;  // The change of position over one pixel.
mat2x3 surface_edges;  // Two of the triangle's.
float surface_scale;
Baked surface_baked = not_baked;

vec2 motion_of(uint instance_index, Geometry geometry, Triangle t, vec3 weights, vec3 from_eye, bool alike) {
  Instance before = P.world.previous_instances.at[instance_index];
  mat3 local;
  uint normal;
  [[unroll]] for (int i = 0; i < 3; ++i) local[i] = load_position(geometry.previous_vertices, geometry.vertex_count, t.vertices[i], normal, alike);
  vec3 origin = relative_origin(before, P.camera.previous_eye, P.camera.previous_eye_low);
  vec4 then = project(P.camera.previous_to_clip, place(before.basis, origin, local * weights));
  vec4 now = project(P.camera.to_clip, from_eye);
  vec2 pixels = now.xy / now.w - then.xy / max(then.w, 1e-20);
  // Less than this is rounding: what has not moved reads exactly 0.
  return mix(vec2(0), pixels, greaterThan(abs(pixels), vec2(1.0 / 1024.0))) / (2.0 * P.camera.half_size);
}

vec3 face_normal(Triangle t, mat3 to_world, bool is_triangle) {
  vec3 normal = to_world * cross(safe_normalize(t.local[1] - t.local[0]), safe_normalize(t.local[2] - t.local[0]));
  return is_triangle ? safe_normalize(normal) : -P.camera.forward;
}

void interpolate(inout Surface s, uint instance_index, uint id, vec2 point) {
#if SCATTERED
  Instance instance = gather_instance(instance_index);
  Geometry geometry = gather_geometry(instance.geometry);
#else
  Instance instance = P.world.instances.at[instance_index];
  Geometry geometry = P.world.geometries.at[instance.geometry];
#endif
  uint index = index_in(instance, id);
  Triangle t = load_triangle(instance, geometry, index, one_at_a_time);
  ScreenPlane plane = screen_plane(t.clip);
  Weights w = weights_at(plane, point);
  bool mirrored = (instance.flags & instance_mirrored) != 0;
  bool is_triangle = EXPANDED == 0 || geometry.topology == topology_triangles;

  mat2x3 edges = mat2x3(t.corners[1] - t.corners[0], t.corners[2] - t.corners[0]);
  s.from_eye = t.corners[0] + edges * w.at.yz;
  surface_edges = edges;
  surface_steps = mat2x3(edges * w.dx.yz, edges * w.dy.yz);
  surface_scale = (length(instance.basis[0]) + length(instance.basis[1]) + length(instance.basis[2])) / 3.0;
  s.front_facing = !is_triangle || (plane.volume < 0.0) != mirrored;
  s.barycentric = w.at;
  s.edge_distance = -max3(-w.at * inversesqrt(max(w.dx * w.dx + w.dy * w.dy, 1e-30)));
  s.node = instance.node;
  s.material = instance.material;
  s.triangle = is_triangle ? index : index / 2;
  s.lit = is_triangle || geometry.has_normals != 0;
  s.motion = motion_of(instance_index, geometry, t, w.at, place(instance.basis, relative_origin(instance, P.camera.eye, P.camera.eye_low), t.local * w.at), one_at_a_time);

  mat3 to_world = normal_matrix(instance.basis);
  if (geometry.has_normals != 0) {
    mat3 normals = mat3(unpack_direction(t.normals.x), unpack_direction(t.normals.y), unpack_direction(t.normals.z));
    s.normal = safe_normalize(to_world * (normals * w.at));
  } else {
    s.normal = face_normal(t, to_world, is_triangle);
  }
  s.geometric_normal = face_normal(t, to_world, is_triangle);
  s.tangent = vec4(0);
  if (!bare && !is_null(geometry.tangents)) {
    uvec3 bits;
    [[unroll]] for (int c = 0; c < 3; ++c) GATHER_IF(one_at_a_time, uint, bits[c], i, t.vertices[c], geometry.vertex_count - 1, geometry.tangents.at[i])
    vec4 first = unpack_tangent(bits.x);
    mat3 tangents = mat3(first.xyz, unpack_tangent(bits.y).xyz, unpack_tangent(bits.z).xyz);
    s.tangent = vec4(safe_normalize(instance.basis * (tangents * w.at)), mirrored ? -first.w : first.w);
  }

  [[unroll]] for (uint set = 0; set < UV_SETS; ++set) surface_uvs[set] = interpolate_uv(geometry, t.vertices, set, w, one_at_a_time);
  s.uv = surface_uvs[0][0];
  s.uv1 = interpolate_uv(geometry, t.vertices, 1, w, one_at_a_time)[0];
  s.color = bare ? vec4(1) : interpolate_color(geometry, t.vertices, w.at);
#if BAKED
  surface_baked = baked_at(instance_index, index, s.front_facing, w.at, s.front_facing ? s.normal : -s.normal);
#endif
}

mat3x2 surface_uv(uint set) {
  mat3x2 uv = surface_uvs[0];
  [[unroll]] for (uint i = 1; i < UV_SETS; ++i) uv = set == i ? surface_uvs[i] : uv;
  return uv;
}

/// For a primitive without tangents: the direction in which u grows. glTF's bitangent points against v.
vec4 derived_tangent(vec3 normal, mat3x2 uv) {
  float area = uv[1].x * uv[2].y - uv[2].x * uv[1].y;
  vec3 along_u = surface_steps * vec2(uv[2].y, -uv[1].y) * sign(area);
  vec3 along_v = surface_steps * vec2(-uv[2].x, uv[1].x) * sign(area);
  vec3 tangent = safe_normalize(along_u - normal * dot(normal, along_u));
  return vec4(tangent, dot(cross(normal, tangent), along_v) > 0.0 ? -1 : 1);
}

/// Each slot's filtered texel; 1 for a slot with no texture.
struct Texels {
  vec4 at[slot_count];
};

#define FOR_EACH_SLOT(slot) [[unroll]] for (uint slot = 0; slot < slot_count; ++slot) if (((core_slots | EXTENDED_TEXTURES) >> slot & 1) != 0)

/// Returns the slots that the material has textures for.
uint sample_textures(Material m, out Texels texels, inout float first_level) {
  FOR_EACH_SLOT(slot) texels.at[slot] = vec4(0);
  uint present = 0, group = m.first_group;
  if (m.group_count > 0) do {
    // A mask's alpha has already done its work.
    uint slots = P.world.texture_groups.at[group].slots & ((m.flags & material_blended) != 0 ? ~0u : ~(1u << slot_alpha));
    Footprint footprint = footprint_of(group, surface_uv(P.world.texture_groups.at[group].uv_set));
    first_level = group == m.first_group ? footprint.exact_level : first_level;
    present |= slots;
    do {
      Tap tap = next_tap(footprint);
      FOR_EACH_SLOT(slot) {
        if ((slots >> slot & 1) != 0) {
          ivec4 four = load_texels(group, slot, tap, true);
          texels.at[slot] += (color_slots >> slot & 1) != 0 ? filter_color(four, tap) : filter_data(four, tap);
        }
      }
    } while (footprint.more);
  } while (++group < m.first_group + m.group_count);
  present &= core_slots | EXTENDED_TEXTURES;
  [[unroll]] for (uint slot = 0; slot < slot_count; ++slot) {
    bool compiled = ((core_slots | EXTENDED_TEXTURES) >> slot & 1) != 0;
    texels.at[slot] = compiled && (present >> slot & 1) != 0 ? texels.at[slot] : vec4(1);
  }
  return present;
}

/// A tangent-space normal.
vec3 bump_of(Texels t, uint present, uint slot, float scale) {
  return (present >> slot & 1) != 0 ? (2.0 * t.at[slot].xyz - 1.0) * vec3(scale, scale, 1) : vec3(0, 0, 1);
}

void apply_factors(inout Surface s, Material m, Texels t, bool has_glossiness) {
  s.material_flags = m.flags;
  s.base_color = m.base_color * s.color * vec4(t.at[slot_base_color].rgb, t.at[slot_alpha].a);
  s.metallic = m.metallic * t.at[slot_metallic_roughness].b;
  s.roughness = has_glossiness ? 1.0 - (1.0 - m.roughness) * t.at[slot_glossiness].a : m.roughness * t.at[slot_metallic_roughness].g;
  s.occlusion = 1.0 + m.occlusion_strength * (t.at[slot_occlusion].r - 1.0);
  s.emissive = m.emissive * t.at[slot_emissive].rgb;
  s.ior = m.ior;
  s.specular = m.specular * t.at[slot_specular].a;
  s.specular_color = m.specular_color * t.at[slot_specular_color].rgb;
  s.clearcoat = m.clearcoat * t.at[slot_clearcoat].r;
  s.clearcoat_roughness = m.clearcoat_roughness * t.at[slot_clearcoat_roughness].g;
  s.sheen_color = m.sheen_color * t.at[slot_sheen_color].rgb;
  s.sheen_roughness = m.sheen_roughness * t.at[slot_sheen_roughness].a;
  s.transmission = m.transmission * t.at[slot_transmission].r;
  s.thickness = m.thickness * surface_scale * t.at[slot_thickness].g;
  s.attenuation_color = m.attenuation_color;
  s.attenuation_distance = m.attenuation_distance;
  s.dispersion = m.dispersion;
  s.iridescence = m.iridescence * t.at[slot_iridescence].r;
  s.iridescence_ior = m.iridescence_ior;
  s.iridescence_thickness = mix(m.iridescence_thickness_min, m.iridescence_thickness_max, t.at[slot_iridescence_thickness].g);
  s.anisotropy = m.anisotropy * t.at[slot_anisotropy].b;
  s.diffuse_transmission = m.diffuse_transmission * t.at[slot_diffuse_transmission].a;
  s.diffuse_transmission_color = m.diffuse_transmission_color * t.at[slot_diffuse_transmission_color].rgb;
}

void apply_material(inout Surface s, uint index) {
  Material m;
  Texels texels;
  uint present = 0;
  s.mip_level = -1.0;
#if SCATTERED
  GATHER(Material, m, i, index, P.world.material_count - 1, P.world.materials.at[i])
  [[unroll]] for (uint slot = 0; slot < slot_count; ++slot) texels.at[slot] = vec4(1);
  if (!bare && m.group_count > 0) WITH_UNIFORM(textured, index, present = sample_textures(P.world.materials.at[textured], texels, s.mip_level))
#else
  m = P.world.materials.at[index];
  present = sample_textures(m, texels, s.mip_level);
#endif
  apply_factors(s, m, texels, (present >> slot_glossiness & 1) != 0);
  s.base_color.a = (m.flags & material_blended) != 0 ? saturate(s.base_color.a) : 1.0;
  s.lit = s.lit && (m.flags & material_unlit) == 0;
  bool painted = (present >> slot_lightmap & 1) != 0;
  s.lightmapped = surface_baked.found || painted;
  s.lightmap = painted && !surface_baked.found ? texels.at[slot_lightmap].rgb * (PI * m.lightmap_intensity) : surface_baked.irradiance;

  if (!bare && (m.flags & material_needs_tangents) != 0 && s.tangent.w == 0.0) {
    s.tangent = derived_tangent(s.normal, surface_uv(m.tangent_uv_set));
  }
  mat3 frame = mat3(s.tangent.xyz, cross(s.normal, s.tangent.xyz) * s.tangent.w, s.normal) * (s.front_facing ? 1.0 : -1.0);
  s.geometric_normal *= s.front_facing ? 1.0 : -1.0;
  s.normal = safe_normalize(frame * bump_of(texels, present, slot_normal, m.normal_scale));
  s.clearcoat_normal = safe_normalize(frame * bump_of(texels, present, slot_clearcoat_normal, m.clearcoat_normal_scale));
  vec2 turn = m.anisotropy_direction;
  vec2 grain = (present >> slot_anisotropy & 1) != 0 ? 2.0 * texels.at[slot_anisotropy].xy - 1.0 : vec2(1, 0);
  s.anisotropy_direction = safe_normalize(frame * vec3(mat2(turn, -turn.y, turn.x) * grain, 0));
}

/// The geometry of a triangle at a point `within` a pixel of the picture. Finish with add_material().
Surface surface_at(uint id, ivec2 pixel, vec2 within) {
  Surface s;
  uint instance;
  GATHER(uint, instance, i, id / cluster_triangles, P.world.cluster_count - 1, P.world.cluster_instances.at[i])
  vec2 point = vec2(pixel) - P.camera.half_size + within;
#if SCATTERED
  interpolate(s, instance, id, point);
#else
  WITH_UNIFORM(uniform_instance, instance, interpolate(s, uniform_instance, id, point))
#endif
  s.pixel = pixel;
  s.position = P.camera.eye + s.from_eye;
  s.depth = dot(s.from_eye, P.camera.forward);
  s.view = -normalize(P.camera.to_ray * vec3(point, 1));
  return s;
}

void add_material(inout Surface s) {
  uint material = s.material;
#if SCATTERED
  apply_material(s, material);
#else
  WITH_UNIFORM(uniform_material, material, apply_material(s, uniform_material))
#endif
}
