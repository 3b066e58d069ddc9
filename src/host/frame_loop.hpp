#pragma once

#include <set>

#include "host/capture_writer.hpp"
#include "host/studio.hpp"
#include "tripod/session.hpp"

namespace tripod::host {

/// Takes one request from its first frame to its report.
class FrameLoop {
 public:
  FrameLoop(const Request& request, Resources& resources, const Observer& observer, Deadline deadline);

  Report run() &&;

 private:
  void run_frame(std::uint32_t frame);
  void record(const Moment& moment, const render::FrameResult& result);
  void warn(const std::string& message);
  void judge();

  const Observer& observer_;
  Deadline deadline_;
  Stage stage_;
  const Settings& settings_;
  CaptureWriter writer_;
  Studio studio_;
  Report report_;
  std::set<std::string> warned_;
  bool saw_something_ = false;
};

}  // namespace tripod::host
