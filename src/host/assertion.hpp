#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tripod::host {

/// A condition on a counter's total, such as `nan_pixels<=0`.
struct Assertion {
  std::string counter;
  std::string relation;
  double bound = 0;

  bool holds(std::uint64_t value) const;
  std::string text() const;
};

Assertion parse_assertion(std::string_view text);

}  // namespace tripod::host
