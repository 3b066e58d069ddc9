#pragma once

#include "gpu/commands.hpp"
#include "tripod/report.hpp"

namespace tripod::host {

/// Gathers each pass's device time, frame by frame.
class Profile {
 public:
  void add_frame(std::span<const gpu::Timing> timings);
  /// In the order that the passes first ran; nothing if none was timed.
  std::optional<std::vector<PassTiming>> summary() const;

 private:
  struct Series {
    std::string pass;
    std::uint32_t last_frame = 0;
    std::vector<float> milliseconds;
  };

  std::uint32_t frames_ = 0;
  std::vector<Series> series_;
};

}  // namespace tripod::host
