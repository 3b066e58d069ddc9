// A splat as the Surface that a material is given. MATERIAL is set if it reads the material's fields.
#extension GL_EXT_null_initializer : require
#include "render/shade/surface.glsl"

vec4 fragment(Surface s);

// Splats are not lit, so no shadow falls on them and they reflect nothing.
vec3 shadow_lookup(Surface s) { return vec3(1, 0, 0); }
vec4 tripod_specular_albedo(Surface s, float metallic) { return vec4(0, 0, 0, 1); }

/// It lies at the depth of its centre. Its normal is that of the plane in which rays from the eye meet it most densely.
Surface splat_surface(uint splat, SplatFootprint f, ivec2 pixel) {
  Cloud cloud = splat_pass.lists.clouds.at[cloud_of(splat_pass.lists, splat)];
  Instance instance = P.world.instances.at[cloud.instance];
  Geometry geometry = P.world.geometries.at[instance.geometry];
  Surface s = {};
  s.pixel = pixel;
  s.depth = f.depth;
  s.color = vec4(splat_pass.lists.srgb != 0 ? srgb_to_linear(f.color.rgb) : f.color.rgb, f.color.a);
  s.node = instance.node;
  s.material = instance.material;
  s.triangle = splat - cloud.first;
  s.front_facing = true;
  s.edge_distance = 1e9;

  vec2 point = vec2(pixel) + 0.5 - P.camera.half_size;
  vec3 ray = P.camera.to_ray * vec3(point, 1);
  s.view = -normalize(ray);
  s.from_eye = ray * f.depth;
  if (P.camera.orthographic != 0) {
    mat4 rows = transpose(P.camera.to_clip);
    vec2 offset = point - P.camera.to_clip[3].xy;
    s.from_eye += rows[0].xyz * (offset.x / dot(rows[0].xyz, rows[0].xyz)) + rows[1].xyz * (offset.y / dot(rows[1].xyz, rows[1].xyz));
  }
  s.position = P.camera.eye + s.from_eye;

  mat3 inverse_axes = normal_matrix(instance.basis * load_axes(geometry.splat_axes, s.triangle));
  s.normal = s.geometric_normal = safe_normalize(inverse_axes * (s.view * inverse_axes));

  Triangle centre;
  centre.vertices = uvec3(s.triangle);
  uint unused;
  vec3 origin = relative_origin(instance, P.camera.eye, P.camera.eye_low);
  vec3 from_eye = place(instance.basis, origin, load_position(geometry.vertices, geometry.vertex_count, s.triangle, unused, false));
  s.motion = motion_of(cloud.instance, geometry, centre, vec3(1, 0, 0), from_eye, false);
#if MATERIAL
  [[unroll]] for (uint set = 0; set < UV_SETS; ++set) surface_uvs[set] = mat3x2(0);
  surface_scale = 1.0;
  add_material(s);
#endif
  return s;
}
