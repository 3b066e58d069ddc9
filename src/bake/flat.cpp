#include "bake/flat.hpp"

#include <limits>

namespace tripod::bake {

vec2 nearest_weights(const Flat& flat, vec2 point) {
  const vec2 first = flat[1] - flat[0], second = flat[2] - flat[0], offset = point - flat[0];
  if (const float area = cross(first, second); area != 0) {
    const vec2 weights = vec2(cross(offset, second), cross(first, offset)) / area;
    if (weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1) return weights;
  }
  const Flat corner_weights{{{0, 0}, {1, 0}, {0, 1}}};
  vec2 nearest(0);
  float least = std::numeric_limits<float>::infinity();
  for (int from = 2, to = 0; to < 3; from = to++) {
    const vec2 edge = flat[to] - flat[from];
    const float along = std::clamp(glm::dot(point - flat[from], edge) / (glm::dot(edge, edge) + 1e-30F), 0.0F, 1.0F);
    const float distance = glm::distance(flat[from] + edge * along, point);
    if (distance >= least) continue;
    least = distance;
    nearest = glm::mix(corner_weights[from], corner_weights[to], along);
  }
  return nearest;
}

vec2 extent_between(const Flat& flat, float low, float high) {
  vec2 extent(std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest());
  const auto add = [&](float x) { extent = {std::min(extent.x, x), std::max(extent.y, x)}; };
  for (int from = 2, to = 0; to < 3; from = to++) {
    const vec2 a = flat[from], b = flat[to];
    if (a.y >= low && a.y <= high) add(a.x);
    for (const float y : {low, high}) {
      if ((a.y < y) != (b.y < y)) add(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
    }
  }
  return extent;
}

}  // namespace tripod::bake
