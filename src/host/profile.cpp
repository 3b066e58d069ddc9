#include "host/profile.hpp"

#include <algorithm>

namespace tripod::host {

void Profile::add_frame(std::span<const gpu::Timing> timings) {
  ++frames_;
  for (const gpu::Timing& timing : timings) {
    auto series = std::ranges::find(series_, timing.label, &Series::pass);
    if (series == series_.end()) series = series_.insert(series, {.pass = timing.label});
    if (std::exchange(series->last_frame, frames_) != frames_) series->milliseconds.push_back(0);
    series->milliseconds.back() += static_cast<float>(timing.duration_ms);
  }
}

std::optional<std::vector<PassTiming>> Profile::summary() const {
  if (series_.empty()) return std::nullopt;
  std::vector<PassTiming> timings;
  for (const Series& series : series_) {
    std::vector<float> sorted = series.milliseconds;
    std::ranges::sort(sorted);
    const std::size_t count = sorted.size();
    timings.push_back({.pass = series.pass,
                       .frames = static_cast<std::uint32_t>(count),
                       .median_ms = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                       .p95_ms = sorted[(count * 95 - 1) / 100]});
  }
  return timings;
}

}  // namespace tripod::host
