// A fragment's geometry and textured material inputs. Whatever a kernel does not use, the compiler removes.
// UV_SETS is how many sets the materials use; EXTENDED_TEXTURES is set if any has more than the core five textures.
#include "render/world/packing.h"
#include "render/world/texture.glsl"
#include "render/world/triangle.glsl"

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
};

// What interpolate() leaves for apply_material().
mat3x2 surface_uvs[UV_SETS];
mat2x3 surface_steps;  // The change of position over one pixel.
float surface_scale;

vec2 motion_of(uint instance_index, Geometry geometry, Triangle t, vec3 weights, vec3 from_eye) {
  Instance before = P.world.previous_instances.at[instance_index];
  mat3 local;
  uint normal;
  [[unroll]] for (int i = 0; i < 3; ++i) local[i] = load_position(geometry.previous_vertices, t.vertices[i], normal);
  vec3 origin = relative_origin(before, P.camera.previous_eye, P.camera.previous_eye_low);
  vec4 then = project(P.camera.previous_to_clip, place(before.basis, origin, local * weights));
  vec4 now = project(P.camera.to_clip, from_eye);
  return (now.xy / now.w - then.xy / max(then.w, 1e-20)) / (2.0 * P.camera.half_size);
}

void interpolate(inout Surface s, uint instance_index, uint id, vec2 point) {
  Instance instance = P.world.instances.at[instance_index];
  Geometry geometry = P.world.geometries.at[instance.geometry];
  uint index = index_in(instance, id);
  Triangle t = load_triangle(instance, geometry, index);
  ScreenPlane plane = screen_plane(t.clip);
  Weights w = weights_at(plane, point);
  bool mirrored = (instance.flags & instance_mirrored) != 0;
  bool is_triangle = EXPANDED == 0 || geometry.topology == topology_triangles;

  mat2x3 edges = mat2x3(t.corners[1] - t.corners[0], t.corners[2] - t.corners[0]);
  s.from_eye = t.corners[0] + edges * w.at.yz;
  surface_steps = mat2x3(edges * w.dx.yz, edges * w.dy.yz);
  surface_scale = (length(instance.basis[0]) + length(instance.basis[1]) + length(instance.basis[2])) / 3.0;
  s.front_facing = !is_triangle || (plane.volume < 0.0) != mirrored;
  s.barycentric = w.at;
  s.edge_distance = -max3(-w.at * inversesqrt(max(w.dx * w.dx + w.dy * w.dy, 1e-30)));
  s.node = instance.node;
  s.material = instance.material;
  s.triangle = is_triangle ? index : index / 2;
  s.lit = is_triangle || geometry.has_normals != 0;
  s.motion = motion_of(instance_index, geometry, t, w.at, place(instance.basis, relative_origin(instance, P.camera.eye, P.camera.eye_low), t.local * w.at));

  mat3 to_world = normal_matrix(instance.basis);
  vec3 face = to_world * cross(safe_normalize(t.local[1] - t.local[0]), safe_normalize(t.local[2] - t.local[0]));
  s.geometric_normal = is_triangle ? safe_normalize(face) : -P.camera.forward;
  s.normal = s.geometric_normal;
  if (geometry.has_normals != 0) {
    mat3 normals = mat3(unpack_direction(t.normals.x), unpack_direction(t.normals.y), unpack_direction(t.normals.z));
    s.normal = safe_normalize(to_world * (normals * w.at));
  }
  s.tangent = vec4(0);
  if (!is_null(geometry.tangents)) {
    vec4 first = unpack_tangent(geometry.tangents.at[t.vertices.x]);
    mat3 tangents = mat3(first.xyz, unpack_tangent(geometry.tangents.at[t.vertices.y]).xyz,
                         unpack_tangent(geometry.tangents.at[t.vertices.z]).xyz);
    s.tangent = vec4(safe_normalize(instance.basis * (tangents * w.at)), mirrored ? -first.w : first.w);
  }

  [[unroll]] for (uint set = 0; set < UV_SETS; ++set) surface_uvs[set] = interpolate_uv(geometry, t.vertices, set, w);
  s.uv = surface_uvs[0][0];
  s.uv1 = interpolate_uv(geometry, t.vertices, 1, w)[0];
  s.color = interpolate_color(geometry, t.vertices, w.at);
#if EXPANDED
  if (geometry.topology == topology_splats) {
    vec2 deviations = mat3x2(quad_corner(index, 0), quad_corner(index, 1), quad_corner(index, 2)) * w.at * splat_reach;
    s.color.a *= exp(-0.5 * dot(deviations, deviations));
  }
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

/// The three tangent-space vectors that textures give, before they are turned into the world.
struct Bumps {
  vec3 normal;
  vec3 clearcoat_normal;
  vec2 anisotropy;
};

void apply_texel(inout Surface s, inout Bumps bumps, Material m, uint slot, vec4 texel) {
  if (slot == slot_base_color) s.base_color *= texel;
  if (slot == slot_metallic_roughness) s.roughness *= texel.g;
  if (slot == slot_metallic_roughness) s.metallic *= texel.b;
  if (slot == slot_normal) bumps.normal = (2.0 * texel.xyz - 1.0) * vec3(m.normal_scale, m.normal_scale, 1);
  if (slot == slot_occlusion) s.occlusion = mix(1.0, texel.r, m.occlusion_strength);
  if (slot == slot_emissive) s.emissive *= texel.rgb;
#if EXTENDED_TEXTURES
  if (slot == slot_specular) s.specular *= texel.a;
  if (slot == slot_specular_color || slot == slot_specular_glossiness) s.specular_color *= texel.rgb;
  if (slot == slot_specular_glossiness) s.roughness = 1.0 - (1.0 - s.roughness) * texel.a;
  if (slot == slot_clearcoat) s.clearcoat *= texel.r;
  if (slot == slot_clearcoat_roughness) s.clearcoat_roughness *= texel.g;
  if (slot == slot_clearcoat_normal) bumps.clearcoat_normal = (2.0 * texel.xyz - 1.0) * vec3(vec2(m.clearcoat_normal_scale), 1);
  if (slot == slot_sheen_color) s.sheen_color *= texel.rgb;
  if (slot == slot_sheen_roughness) s.sheen_roughness *= texel.a;
  if (slot == slot_transmission) s.transmission *= texel.r;
  if (slot == slot_thickness) s.thickness *= texel.g;
  if (slot == slot_iridescence) s.iridescence *= texel.r;
  if (slot == slot_iridescence_thickness) s.iridescence_thickness = mix(m.iridescence_thickness_min, m.iridescence_thickness_max, texel.g);
  if (slot == slot_anisotropy) bumps.anisotropy = 2.0 * texel.xy - 1.0;
  if (slot == slot_anisotropy) s.anisotropy *= texel.b;
  if (slot == slot_diffuse_transmission) s.diffuse_transmission *= texel.a;
  if (slot == slot_diffuse_transmission_color) s.diffuse_transmission_color *= texel.rgb;
#endif
}

void copy_factors(inout Surface s, Material m) {
  s.material_flags = m.flags;
  s.base_color = m.base_color * s.color;
  s.metallic = m.metallic;
  s.roughness = m.roughness;
  s.occlusion = 1.0;
  s.emissive = m.emissive;
  s.ior = m.ior;
  s.specular = m.specular;
  s.specular_color = m.specular_color;
  s.clearcoat = m.clearcoat;
  s.clearcoat_roughness = m.clearcoat_roughness;
  s.sheen_color = m.sheen_color;
  s.sheen_roughness = m.sheen_roughness;
  s.transmission = m.transmission;
  s.thickness = m.thickness * surface_scale;
  s.attenuation_color = m.attenuation_color;
  s.attenuation_distance = m.attenuation_distance;
  s.dispersion = m.dispersion;
  s.iridescence = m.iridescence;
  s.iridescence_ior = m.iridescence_ior;
  s.iridescence_thickness = m.iridescence_thickness_max;
  s.anisotropy = m.anisotropy;
  s.diffuse_transmission = m.diffuse_transmission;
  s.diffuse_transmission_color = m.diffuse_transmission_color;
}

void apply_material(inout Surface s, uint index) {
  Material m = P.world.materials.at[index];
  copy_factors(s, m);
  s.mip_level = -1.0;
  Bumps bumps = Bumps(vec3(0, 0, 1), vec3(0, 0, 1), vec2(1, 0));
  // One loop for all slots keeps a single copy of the filter in the shader, which is most of its compile time.
  uint i = m.first_texture;
  if (m.texture_count > 0) do {
    float level;
    vec4 texel = sample_texture(i, surface_uv(P.world.textures.at[i].uv_set), level);
    apply_texel(s, bumps, m, P.world.textures.at[i].slot, texel);
    if (i == m.first_texture) s.mip_level = level;
  } while (++i < m.first_texture + m.texture_count);
  s.base_color.a = (m.flags & material_blended) != 0 ? saturate(s.base_color.a) : 1.0;
  s.lit = s.lit && (m.flags & material_unlit) == 0;

  if ((m.flags & material_needs_tangents) != 0 && s.tangent.w == 0.0) {
    s.tangent = derived_tangent(s.normal, surface_uv(m.tangent_uv_set));
  }
  mat3 frame = mat3(s.tangent.xyz, cross(s.normal, s.tangent.xyz) * s.tangent.w, s.normal) * (s.front_facing ? 1.0 : -1.0);
  s.geometric_normal *= s.front_facing ? 1.0 : -1.0;
  s.normal = safe_normalize(frame * bumps.normal);
  s.clearcoat_normal = safe_normalize(frame * bumps.clearcoat_normal);
  vec2 turn = m.anisotropy_direction;
  s.anisotropy_direction = safe_normalize(frame * vec3(mat2(turn, -turn.y, turn.x) * bumps.anisotropy, 0));
}

/// The geometry of a triangle at a point `within` a pixel of the picture. Finish with add_material().
Surface surface_at(uint id, ivec2 pixel, vec2 within) {
  Surface s;
  uint instance = instance_of(id);
  vec2 point = vec2(pixel) - P.camera.half_size + within;
  WITH_UNIFORM(uniform_instance, instance, interpolate(s, uniform_instance, id, point))
  s.pixel = pixel;
  s.position = P.camera.eye + s.from_eye;
  s.depth = dot(s.from_eye, P.camera.forward);
  s.view = -normalize(P.camera.to_ray * vec3(point, 1));
  return s;
}

void add_material(inout Surface s) {
  uint material = s.material;
  WITH_UNIFORM(uniform_material, material, apply_material(s, uniform_material))
}
