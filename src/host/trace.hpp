#pragma once

#include <memory>

#include "gpu/commands.hpp"
#include "tripod/report.hpp"

namespace tripod::host {

/// What was measured of one frame.
struct TraceRow {
  std::uint32_t frame = 0;
  double time = 0;
  CameraReport camera;
  std::optional<double> exposure;
  CounterValues counters;
  bool timed = false;  ///< Whether timings were asked for. Without them a trace is the same in every run.
  double wall_ms = 0;
  std::vector<gpu::Timing> timings;
};

/// A file that grows by a row a frame, so a run that is cut short leaves the rows that it reached.
class Trace {
 public:
  virtual ~Trace() = default;
  virtual void add(const TraceRow& row) = 0;
  virtual void finish() {}
};

/// The extension picks the format. An earlier file is replaced only when the first row comes.
std::unique_ptr<Trace> open_trace(const std::filesystem::path& path);

/// Whether the trace is of pass timings.
bool is_timeline(const std::filesystem::path& path);

}  // namespace tripod::host
