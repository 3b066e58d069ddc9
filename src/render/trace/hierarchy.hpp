#pragma once

#include <glm/common.hpp>
#include <limits>
#include <span>
#include <vector>

#include "render/trace/trace.h"

namespace tripod::render {

struct Extent {
  glm::vec3 low{std::numeric_limits<float>::infinity()};
  glm::vec3 high{-std::numeric_limits<float>::infinity()};

  void add(const Extent& other) { *this = {glm::min(low, other.low), glm::max(high, other.high)}; }
  void add(const glm::vec3& point) { add(Extent{point, point}); }
};

/// A hierarchy as the device reads it. A point p is at (p - origin) * scale on its grid.
struct PackedHierarchy {
  std::vector<glsl::TraceNode> nodes;
  std::uint32_t root = glsl::link_leaf;
  Extent extent;
  glm::vec3 origin{0};
  float scale = 1;
  double area = 0;  ///< Of all its nodes on the grid: what tracing costs is about in proportion.
};

/// A binary tree over boxes, split by the binned surface area heuristic (Wald, "On fast Construction of SAH-based
/// Bounding Volume Hierarchies", 2007). It depends on the boxes alone, and is at most max_tree_depth deep.
class Hierarchy {
 public:
  Hierarchy() = default;
  /// `leaf_items` is at most 7.
  Hierarchy(std::span<const Extent> boxes, std::uint32_t leaf_items);

  /// The boxes' indices, as the leaves count them.
  const std::vector<std::uint32_t>& order() const { return order_; }
  /// `boxes` are those that it was built on, which may have moved since.
  PackedHierarchy pack(std::span<const Extent> boxes) const;

 private:
  std::uint32_t split(std::span<const Extent> boxes, std::uint32_t begin, std::uint32_t end, std::uint32_t depth);
  std::pair<std::uint32_t, Extent> pack(std::span<const Extent> boxes, std::uint32_t link, PackedHierarchy& out) const;

  std::uint32_t leaf_items_ = 1;
  std::vector<std::uint32_t> order_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> children_;  ///< Links; a node's index is where it splits order_.
  std::uint32_t root_ = glsl::link_leaf;
};

}  // namespace tripod::render
