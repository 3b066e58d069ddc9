// The shadows on the fragment in hand.
#include "render/shade/surface.glsl"
#include "render/shadow/lookup.glsl"

struct ShadedPoint {
  vec3 anchor;
  vec3 from_eye;
  vec3 flat_normal;
  vec3 smooth_normal;
  float facet_width;
};
ShadedPoint shaded_point;

/// Call between surface_at() and add_material(), which bends the normal.
void receive_shadows(Surface s, uint fragment) {
  float side = s.front_facing ? 1.0 : -1.0;
  vec3 edge = surface_edges[1] - surface_edges[0];
  vec3 lengths = vec3(length(surface_edges[0]), length(surface_edges[1]), length(edge));
  float width = length(cross(surface_edges[0] / max(max3(lengths), 1e-30), surface_edges[1]));
  shaded_point = ShadedPoint(anchor_of(fragment), s.from_eye, s.geometric_normal * side, s.normal * side, width);
}

/// A facet that stands for a curve turns from the light before the curve does. There it is let off the shadow of the
/// facets next to it, which would show the mesh.
Lookup shadow_from(uint index) {
  ShadedPoint p = shaded_point;
  vec3 l = toward(MAPS.lights.at[index], p.from_eye);
  float facing = dot(p.flat_normal, l);
  float turning = saturate(50.0 * (dot(p.smooth_normal, l) - facing)) * saturate(2.0 - 20.0 * facing) * saturate(4.0 + 10.0 * facing);
  return look_up_surface(index, p.anchor, p.from_eye, p.flat_normal, 3.0 * p.facet_width * turning);
}
