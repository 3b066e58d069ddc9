#pragma once

#include <span>
#include <vector>

#include "render/world/world.h"

namespace tripod::render {

/// Where each instance lies in the device's tables. With neighbours in space side by side, a kernel that goes through
/// the table stays in one part of the picture, and one that goes through the picture stays in one part of the table.
/// No pixel depends on it.
class InstanceOrder {
 public:
  /// Draw order.
  InstanceOrder() = default;
  /// Along Morton's curve through their origins.
  explicit InstanceOrder(std::span<const glsl::Instance> instances);

  bool is_draw_order() const { return places_.empty(); }
  std::uint32_t place_of(std::uint32_t instance) const { return is_draw_order() ? instance : places_[instance]; }

  /// `items` has one for each instance, in draw order.
  template <class T>
  std::vector<T> arranged(const std::vector<T>& items) const {
    std::vector<T> table(items.size());
    for (std::uint32_t i = 0; i < items.size(); ++i) table[place_of(i)] = items[i];
    return table;
  }

 private:
  std::vector<std::uint32_t> places_;
};

}  // namespace tripod::render
