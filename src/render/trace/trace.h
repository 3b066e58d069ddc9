// The scene as rays see it: a hierarchy of placements, each of a shape with a hierarchy of triangles.
#pragma once

#include "render/shade/shade.h"

SHARED_BEGIN

/// A link is the index of a node, or with this bit a leaf: its first item times 8, plus the number of its items.
const uint link_leaf = 1U << 31;
const uint max_tree_depth = 31;

/// The boxes of two children, as the low and the high 16 bits of each axis, on the hierarchy's own grid.
struct TraceNode {
  uint boxes[6];
  uint links[2];
};

/// On its shape's grid.
struct TraceTriangle {
  vec3 corner;
  vec3 first_edge;
  vec3 second_edge;
  uint id;  ///< Counted from its placement's first.
};

/// A hierarchy, and where it stands: a world position p is at to_grid * (p - origin) on its grid.
struct TraceTree {
  ConstLongs nodes;
  ConstLongs triangles;
  mat3 to_grid;
  vec3 origin;
  uint root;  ///< A link.
  uint first_id;
};
CONST_POINTER(TraceTrees, TraceTree, 8)

struct Tracing {
  TraceTree top;
  TraceTrees placements;
  Lights lights;  ///< In the world, not relative to the eye.
  uint light_count;
  uint revision;
};
CONST_POINTER(TracingPointer, Tracing, 8)

SHARED_END
