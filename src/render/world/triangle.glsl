// From a triangle's id to its corners, and from a point on the screen to its place among them.
// The kernel's parameters must have `world` and `camera`. EXPANDED is set if the scene has points or lines.
// `alike` is a constant: whether all lanes have the same geometry, and each a triangle of its own.

#ifndef VIEW
#define VIEW P.camera
#endif

const float line_width = 1.0;
const float point_size = 2.0;

CONST_POINTER(IndexTriples, uvec3, 4)

struct Triangle {
  uvec3 vertices;
  uvec3 normals;  // Packed.
  mat3 local;     // Corners in the geometry's space.
  mat3 corners;   // Relative to the eye.
  mat3x4 clip;
};

/// `precise` throughout: a vertex shared by two triangles must land on the same bits in both.
vec3 relative_origin(Instance instance, vec3 eye, vec3 eye_low) {
  precise vec3 origin = (instance.origin - eye) + (instance.origin_low - eye_low);
  return origin;
}

vec3 place(mat3 basis, vec3 origin, vec3 v) {
  precise vec3 placed = basis[0] * v.x + basis[1] * v.y + basis[2] * v.z + origin;
  return placed;
}

vec4 project(mat4 m, vec3 v) {
  precise vec4 clip = m[0] * v.x + m[1] * v.y + m[2] * v.z + m[3];
  return clip;
}

vec3 load_position(ConstLongs vertices, uint count, uint vertex, out uint normal, bool alike) {
  uint64_t xy, rest;
  GATHER_IF(alike, uint64_t, xy, i, vertex, count - 1, LongPairs(vertices).at[i][0])
  GATHER_IF(alike, uint64_t, rest, i, vertex, count - 1, LongPairs(vertices).at[i][1])
  normal = unpackUint2x32(rest).y;
  return vec3(unpack_floats(xy), unpack_floats(rest).x);
}

#if EXPANDED
/// A corner of the square [-1, 1]^2, for the two triangles that a point or line is drawn as.
vec2 quad_corner(uint triangle, int corner) {
  vec2 first_half = vec2(corner == 0 ? -1 : 1, corner == 2 ? 1 : -1);
  return (triangle & 1) == 0 ? first_half : -first_half;
}

void expand(inout Triangle t, Instance instance, Geometry geometry, uint index) {
  mat2 extent = mat2(0.5 * point_size);
  if (geometry.topology == topology_lines) {
    vec2 along = (t.clip[1].xy * t.clip[0].w - t.clip[0].xy * t.clip[1].w) * quad_corner(index, 1).x;
    extent = mat2(vec2(0), safe_normalize(vec3(-along.y, along.x, 0)).xy * (0.5 * line_width));
  }
  [[unroll]] for (int i = 0; i < 3; ++i) t.clip[i].xy += extent * quad_corner(index, i) * t.clip[i].w;
}
#endif

uvec3 load_indices(Geometry geometry, uint index, bool alike) {
#if EXPANDED
  uvec3 places = 3 * index + uvec3(0, 1, 2);
  if (geometry.topology != topology_triangles) {
    places = geometry.topology == topology_lines ? uvec3(index, index ^ 1, index ^ 1) : uvec3(index / 2);
  }
  return uvec3(geometry.indices.at[places.x], geometry.indices.at[places.y], geometry.indices.at[places.z]);
#else
  uvec3 vertices;
  GATHER_IF(alike, uvec3, vertices, i, index, geometry.triangle_count - 1, IndexTriples(geometry.indices).at[i])
  return vertices;
#endif
}

/// `index` counts within the instance's geometry.
Triangle load_triangle(Instance instance, Geometry geometry, uint index, bool alike) {
  Triangle t;
  t.vertices = load_indices(geometry, index, alike);
  vec3 origin = relative_origin(instance, VIEW.eye, VIEW.eye_low);
  [[unroll]] for (int i = 0; i < 3; ++i) {
    t.local[i] = load_position(geometry.vertices, geometry.vertex_count, t.vertices[i], t.normals[i], alike);
    t.corners[i] = place(instance.basis, origin, t.local[i]);
    t.clip[i] = project(VIEW.to_clip, t.corners[i]);
  }
#if EXPANDED
  if (geometry.topology != topology_triangles) expand(t, instance, geometry, index);
#endif
  return t;
}

/// For lanes that seldom have the same one.
Instance gather_instance(uint index) {
  Instance instance;
  GATHER(Instance, instance, i, index, P.world.instance_count - 1, P.world.instances.at[i])
  return instance;
}

Geometry gather_geometry(uint index) {
  Geometry geometry;
  GATHER(Geometry, geometry, i, index, P.world.geometry_count - 1, P.world.geometries.at[i])
  return geometry;
}

uint instance_of(uint id) { return P.world.cluster_instances.at[id / cluster_triangles]; }
uint index_in(Instance instance, uint id) { return id - instance.first_cluster * cluster_triangles; }

/// For r = (x, y, 1) in pixels, the weights of the second and third corners are (r.u, r.v) / r.n, and w is volume / r.n:
/// a ray-plane intersection in clip space, which holds for corners behind the eye too.
struct ScreenPlane {
  vec3 u;
  vec3 v;
  vec3 n;
  float volume;
};

ScreenPlane screen_plane(mat3x4 clip) {
  vec3 origin = clip[0].xyw, first = clip[1].xyw - origin, second = clip[2].xyw - origin;
  // Products of three lengths would leave a float's range in very small and very large scenes.
  float scale = 1.0 / max3(max(abs(first), abs(second)));
  first *= scale;
  second *= scale;
  vec3 n = cross(first, second);
  return ScreenPlane(cross(second, origin * scale), cross(origin * scale, first), n, dot(n, origin));
}

/// Perspective-correct weights of the three corners, and their change over one pixel.
struct Weights {
  vec3 at;
  vec3 dx;
  vec3 dy;
};

Weights weights_at(ScreenPlane plane, vec2 point) {
  vec3 r = vec3(point, 1);
  float denominator = dot(r, plane.n);
  float inverse = abs(denominator) > 1e-30 ? 1.0 / denominator : 0.0;
  vec2 b = vec2(dot(r, plane.u), dot(r, plane.v)) * inverse;
  vec2 dx = (vec2(plane.u.x, plane.v.x) - b * plane.n.x) * inverse;
  vec2 dy = (vec2(plane.u.y, plane.v.y) - b * plane.n.y) * inverse;
  // Coverage was decided on snapped corners, so on a sliver the point can lie well outside.
  b = clamp(b, -1.0, 2.0);
  return Weights(vec3(1.0 - b.x - b.y, b), vec3(-dx.x - dx.y, dx), vec3(-dy.x - dy.y, dy));
}

/// Columns: the texture coordinate, and its change over one pixel in x and in y.
mat3x2 interpolate_uv(Geometry geometry, uvec3 vertices, uint set, Weights w, bool alike) {
  if (set >= geometry.uv_sets) return mat3x2(0);
  ConstLongs uvs = ConstLongs(uint64_t(geometry.uvs) + 8 * uint64_t(set * geometry.vertex_count));
  uint64_t corners[3];
  [[unroll]] for (int c = 0; c < 3; ++c) GATHER_IF(alike, uint64_t, corners[c], i, vertices[c], geometry.vertex_count - 1, uvs.at[i])
  vec2 origin = unpack_floats(corners[0]);
  mat2 edges = mat2(unpack_floats(corners[1]) - origin, unpack_floats(corners[2]) - origin);
  return mat3x2(origin + edges * w.at.yz, edges * w.dx.yz, edges * w.dy.yz);
}

vec4 interpolate_color(Geometry geometry, uvec3 vertices, vec3 w) {
  if (is_null(geometry.colors)) return vec4(1);
  vec4 origin = unpack_halves(geometry.colors.at[vertices.x]);
  return max(origin + (unpack_halves(geometry.colors.at[vertices.y]) - origin) * w.y +
             (unpack_halves(geometry.colors.at[vertices.z]) - origin) * w.z, 0.0);
}
