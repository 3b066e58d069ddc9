#include "sim/physics/nearest.hpp"

#include <algorithm>

namespace tripod::sim::physics {
namespace {

constexpr std::size_t leaf_size = 4;

double squared(const glm::dvec3& v) { return glm::dot(v, v); }

glm::dvec3 nearest_on_edge(const glm::dvec3& p, const glm::dvec3& a, const glm::dvec3& b) {
  return a == b ? a : a + (b - a) * std::clamp(glm::dot(p - a, b - a) / squared(b - a), 0.0, 1.0);
}

glm::dvec3 nearest_on_triangle(const glm::dvec3& p, const NearestPoint::Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  const glm::dvec3 normal = glm::cross(b - a, c - a);
  const auto within = [&](const glm::dvec3& from, const glm::dvec3& to) {
    return glm::dot(glm::cross(to - from, p - from), normal) > 0;
  };
  if (within(a, b) && within(b, c) && within(c, a)) return p - normal * (glm::dot(p - a, normal) / squared(normal));
  return std::ranges::min({nearest_on_edge(p, a, b), nearest_on_edge(p, b, c), nearest_on_edge(p, c, a)}, {},
                          [&](const glm::dvec3& q) { return squared(q - p); });
}

}  // namespace

struct NearestPoint::Search {
  glm::dvec3 point;
  double enough;  ///< Squared, as is `least`.
  double least = INFINITY;
  glm::dvec3 nearest{0};

  double to(const scene::Box& box) const { return squared(point - glm::clamp(point, box.min, box.max)); }
};

NearestPoint::NearestPoint(const Soup& soup) {
  for (std::size_t first = 0; first < soup.indices.size(); first += 3) triangles_.push_back(soup.triangle(first));
  build(1, triangles_);
  for (const glm::dvec3& corner : soup.points) corners_.try_emplace(cell_of(corner), corner);
}

std::uint64_t NearestPoint::cell_of(const glm::dvec3& point) const {
  constexpr double cells = 1 << 14;
  const double side = 2 * box().radius();
  if (side == 0) return 0;
  const glm::ivec3 cell = glm::round(glm::clamp((point - box().min) / side, 0.0, 1.0) * cells);
  return std::uint64_t(cell.x) << 32 | std::uint64_t(cell.y) << 16 | std::uint64_t(cell.z);
}

void NearestPoint::build(std::size_t node, std::span<Triangle> triangles) {
  scene::Box box;
  for (const Triangle& triangle : triangles)
    for (const glm::dvec3& corner : triangle) box.add(corner);
  boxes_.resize(std::max(boxes_.size(), node + 1));
  boxes_[node] = box;
  if (triangles.size() <= leaf_size) return;
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int each) { return box.max[each] - box.min[each]; });
  const std::size_t half = triangles.size() / 2;
  std::ranges::nth_element(triangles, triangles.begin() + half, {},
                           [&](const Triangle& t) { return t[0][axis] + t[1][axis] + t[2][axis]; });
  build(2 * node, triangles.first(half));
  build(2 * node + 1, triangles.subspan(half));
}

void NearestPoint::visit(std::size_t node, std::span<const Triangle> triangles, Search& search) const {
  if (search.least <= search.enough || search.to(boxes_[node]) >= search.least) return;
  if (triangles.size() <= leaf_size) {
    for (const Triangle& triangle : triangles) {
      const glm::dvec3 on = nearest_on_triangle(search.point, triangle);
      if (squared(on - search.point) >= search.least) continue;
      search.least = squared(on - search.point);
      search.nearest = on;
    }
    return;
  }
  const std::span<const Triangle> halves[] = {triangles.first(triangles.size() / 2),
                                              triangles.subspan(triangles.size() / 2)};
  const int nearer = search.to(boxes_[2 * node + 1]) < search.to(boxes_[2 * node]) ? 1 : 0;
  visit(2 * node + nearer, halves[nearer], search);
  visit(2 * node + 1 - nearer, halves[1 - nearer], search);
}

glm::dvec3 NearestPoint::to(const glm::dvec3& point, double near_enough) const {
  Search search{point, near_enough * near_enough};
  const auto corner = corners_.find(cell_of(point));
  if (corner != corners_.end() && squared(corner->second - point) <= search.enough) return corner->second;
  visit(1, triangles_, search);
  return search.nearest;
}

}  // namespace tripod::sim::physics
