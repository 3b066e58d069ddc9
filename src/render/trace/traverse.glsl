// Finds the triangle that a ray meets: one loop walks both levels, nearer child first (Aila and Laine, "Understanding
// the Efficiency of Ray Traversal on GPUs", 2009). The kernel's parameters must have `world` and `tracing`.
#include "render/trace/hit_material.glsl"
#include "render/trace/trace.h"

#define TRACING_DATA TracingPointer(P.tracing).at[0]

// Marks on the stack. As links they are leaves.
const uint link_leave_shape = ~1u;
const uint link_done = ~0u;

/// Triangles overlap by this share of their size, so that rounding opens no crack between them.
const float edge_overlap = 2e-5;

/// A ray on a tree's grid. Distances along it stay the world's.
struct GridRay {
  vec3 origin;
  vec3 direction;
  vec3 inverse;
};

GridRay grid_ray(TraceTree tree, vec3 origin, vec3 direction) {
  vec3 along = tree.to_grid * direction;
  return GridRay(tree.to_grid * (origin - tree.origin), along, 1.0 / mix(along, vec3(1e-25), lessThan(abs(along), vec3(1e-25))));
}

/// Where the ray enters a child's box; infinite if it does not within `reach`.
float enter_box(GridRay ray, uvec3 box, float reach) {
  vec3 low = (vec3(ivec3(box & 0xffffu)) - ray.origin) * ray.inverse, high = (vec3(ivec3(box >> 16)) - ray.origin) * ray.inverse;
  float enters = max(max3(min(low, high)), 0.0), leaves = min(-max3(-max(low, high)), reach);
  return enters <= leaves * 1.000001 ? enters : INFINITY;
}

/// Möller and Trumbore (1997), from either side. Of two at one distance the lower id wins, whatever the tree's shape.
void meet_triangle(GridRay ray, ConstLongs triangles, uint index, uint first_id, inout Meeting nearest) {
  vec2 a = unpack_floats(triangles.at[5 * index]), b = unpack_floats(triangles.at[5 * index + 1]);
  vec2 c = unpack_floats(triangles.at[5 * index + 2]), d = unpack_floats(triangles.at[5 * index + 3]);
  uvec2 last = unpackUint2x32(triangles.at[5 * index + 4]);
  vec3 first = vec3(b.y, c), second = vec3(d, uintBitsToFloat(last.x)), offset = ray.origin - vec3(a, b.x);
  vec3 p = cross(ray.direction, second), q = cross(offset, first);
  vec3 met = vec3(dot(offset, p), dot(ray.direction, q), dot(second, q)) * (1.0 / dot(first, p));
  Meeting meeting = Meeting(met.z, first_id + last.y, met.xy);
  bool within = met.x >= -edge_overlap && met.y >= -edge_overlap && met.x + met.y <= 1.0 + edge_overlap && met.z > 0.0;
  if (within && (met.z < nearest.distance || (met.z == nearest.distance && meeting.id < nearest.id))) {
    if (stops_rays(meeting)) nearest = meeting;
  }
}

/// With `any_will_do`, it stops at the first that it finds.
Meeting traverse(vec3 origin, vec3 direction, float reach, bool any_will_do) {
  Meeting nearest = Meeting(min(reach, 1e30), no_meeting, vec2(0));
  TraceTree tree = TRACING_DATA.top;
  GridRay ray = grid_ray(tree, origin, direction);
  uint stack[2 * max_tree_depth + 3];
  stack[0] = link_done;
  // A ray that is not finite would enter every box.
  uint size = 1, link = dot(abs(origin) + abs(direction), vec3(1)) < INFINITY && direction != vec3(0) ? tree.root : link_done;
  bool in_shape = false;
  if (link != link_done) do {
    if (link < link_leaf) do {
      uvec2 a = unpackUint2x32(tree.nodes.at[4 * link]), b = unpackUint2x32(tree.nodes.at[4 * link + 1]);
      uvec2 c = unpackUint2x32(tree.nodes.at[4 * link + 2]), links = unpackUint2x32(tree.nodes.at[4 * link + 3]);
      float first = enter_box(ray, uvec3(a, b.x), nearest.distance), second = enter_box(ray, uvec3(b.y, c), nearest.distance);
      links = second < first ? links.yx : links;
      link = links.x;
      if (max(first, second) < INFINITY) stack[size++] = links.y;
      if (min(first, second) == INFINITY) link = stack[--size];
    } while (link < link_leaf);

    uint item = (link ^ link_leaf) >> 3, end = item + (link & 7);
    if (link != link_done) {
      if (link == link_leave_shape || (!in_shape && item < end)) {
        in_shape = !in_shape;
        if (in_shape) {
          tree = TRACING_DATA.placements.at[item];
          stack[size++] = link_leave_shape;
          stack[size++] = tree.root;
        } else {
          tree = TRACING_DATA.top;
        }
        ray = grid_ray(tree, origin, direction);
      } else if (item < end) {
        do meet_triangle(ray, tree.triangles, item, tree.first_id, nearest);
        while (++item < end);
      }
      link = any_will_do && nearest.id != no_meeting ? link_done : stack[--size];
    }
  } while (link != link_done);
  return nearest;
}
