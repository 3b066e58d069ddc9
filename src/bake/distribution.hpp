#pragma once

#include <algorithm>
#include <vector>

namespace tripod::bake {

/// Picks items in proportion to their weights.
class Distribution {
 public:
  void add(double weight) { sums_.push_back(total() + weight); }
  double total() const { return sums_.back(); }

  /// The total must be positive. `fraction` is in [0, 1), and is left as where in the item's share it fell.
  std::size_t pick(float& fraction) const {
    const double target = fraction * total();
    const auto end = std::ranges::upper_bound(sums_, target);
    fraction = std::min(static_cast<float>((target - end[-1]) / (*end - end[-1])), 1 - 0x1p-24F);
    return end - sums_.begin() - 1;
  }

 private:
  std::vector<double> sums_{0};
};

}  // namespace tripod::bake
