#include "render/world/instance_order.hpp"

#include <algorithm>
#include <glm/gtc/bitfield.hpp>

namespace tripod::render {

InstanceOrder::InstanceOrder(std::span<const glsl::Instance> instances) : places_(instances.size()) {
  glm::vec3 low(INFINITY), high(-INFINITY);
  for (const glsl::Instance& instance : instances) {
    low = glm::min(low, instance.origin);
    high = glm::max(high, instance.origin);
  }
  constexpr float last_cell = 1023;
  const float scale = last_cell / std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  std::vector<std::uint64_t> keys(instances.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    glm::u16vec3 cell;
    // fmin also turns the NaN of a degenerate box into a number.
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = static_cast<std::uint16_t>(std::fmin((instances[i].origin[axis] - low[axis]) * scale, last_cell));
    keys[i] = glm::bitfieldInterleave(cell) << 32 | i;
  }
  std::ranges::sort(keys);
  for (std::uint32_t place = 0; place < keys.size(); ++place) places_[static_cast<std::uint32_t>(keys[place])] = place;
}

}  // namespace tripod::render
