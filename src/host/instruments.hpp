#pragma once

#include "host/ledger.hpp"
#include "host/profile.hpp"
#include "host/trace.hpp"

namespace tripod::host {

CameraReport camera_report(const scene::Viewpoint& view, const glm::ivec2& size);

/// All that a request measures of its frames, their pictures apart: counters, traces, timings and the camera.
class Instruments {
 public:
  /// `has_device` is whether the scene renderer is there to count on one.
  Instruments(Stage& stage, bool has_device, bool has_window);

  /// Whether something is asked of every frame, so that none may be skipped.
  bool watch_every_frame() const;
  bool time_passes() const { return time_passes_; }

  /// `result` is empty but for the host's counters if there is no device.
  void record(const Moment& moment, const render::FrameResult& result, double wall_ms, Report& report);
  /// Adds to the totals what was counted between frames.
  void count(const render::Counters& counters) { ledger_.add_frame(counters); }
  /// Completes the files, and the report.
  void finish(Report& report);

 private:
  Stage& stage_;
  const Settings& settings_;
  bool time_passes_;
  Ledger ledger_;
  Profile profile_;
  std::vector<std::unique_ptr<Trace>> traces_;
};

}  // namespace tripod::host
