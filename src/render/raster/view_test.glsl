// Tests clusters against the many small views of one rasterisation.

const uint box_hidden = 0;
const uint box_crosses = 1;  // Its triangles may need clipping.
const uint box_inside = 2;

/// `half_size` is the view's, in pixels.
uint test_box(ClusterBox box, View view, float half_size) {
  vec3 from_eye = (box.origin - view.eye) + (box.origin_low - view.eye_low) + box.centre;
  vec3 extent = 1.001 * box.extent + 1e-6 * (abs(from_eye) + abs(box.centre));
  vec4 centre = view.to_clip * vec4(from_eye, 1);
  vec4 spread = abs(view.to_clip[0]) * extent.x + abs(view.to_clip[1]) * extent.y + abs(view.to_clip[2]) * extent.z;
  vec4 low = centre - spread, high = centre + spread;
  bool hidden = box.version == 0 || low.w > view.reach;
  // The sides lean in a perspective view, so each is measured along its own normal.
  mat3x4 axes = mat3x4(view.to_clip);
  vec4 outside = vec4(centre.xy, -centre.xy) - half_size * centre.w;
  [[unroll]] for (int i = 0; i < 3; ++i) outside -= abs(vec4(axes[i].xy, -axes[i].xy) - half_size * axes[i].w) * extent[i];
  // Without perspective, a box may also fall between two rows or columns of samples.
  bvec2 between = lessThan(floor(high.xy - 0.49), ceil(low.xy - 0.51));
  hidden = any(bvec3(hidden, any(greaterThan(outside, vec4(0))), spread.w == 0.0 && centre.w == 1.0 && any(between)));
  bool inside = all(bvec3(low.z > 0.0, high.z < low.w, all(lessThan(abs(centre.xy) + spread.xy, vec2(0.9 * guard_band * low.w)))));
  return hidden ? box_hidden : inside ? box_inside : box_crosses;
}

/// Calls `visit(cluster, first_view)` for every cluster and run of `views_at_once` views. A group keeps to one run.
#define FOR_EACH_CLUSTER_AND_RUN(clusters, views, visit)                                  \
  uint groups_ = (clusters + GROUP_ITEMS - 1) / GROUP_ITEMS;                              \
  uint view_ = group_index() / groups_ * views_at_once;                                   \
  uint first_ = group_index() % groups_ * GROUP_ITEMS, end_ = min(first_ + GROUP_ITEMS, clusters); \
  if (view_ < views) do {                                                                 \
    if (first_ + LANE < end_) visit(first_ + LANE, view_); \
  } while ((first_ += GROUP_SIZE) < end_);
