#pragma once

#include "render/renderer.hpp"
#include "tripod/report.hpp"

namespace tripod::host {

/// Follows a picture over 1, 2, 4... frames.
class Settling {
 public:
  explicit Settling(double tolerance) : result_{.tolerance = tolerance} {}

  void add(std::uint32_t frames, render::Picture picture);
  /// Whether the picture has held for so long that more frames are not worth rendering.
  bool is_convincing() const;

  const Convergence& result() const { return result_; }
  /// Why the picture has not settled, if it has not.
  std::optional<Error> failure() const;

 private:
  Convergence result_;
  render::Picture last_;
};

}  // namespace tripod::host
