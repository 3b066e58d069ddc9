#pragma once

#include <set>

#include "host/capture_writer.hpp"
#include "host/instruments.hpp"
#include "host/settling.hpp"
#include "host/studio.hpp"

namespace tripod::host {

enum class Purpose {
  capture,   ///< Take the request's pictures.
  run,       ///< Render every frame, and take none.
  converge,  ///< Compare the pictures at each doubling of frames.
  settle,    ///< The same, but only until they have convincingly settled.
};

/// Takes one request from its first frame to its report.
class FrameLoop {
 public:
  /// The caller has started opening the device, if the request must have one. `settled_at` is the count that `--frames
  /// auto` stands for.
  FrameLoop(const Request& request, Purpose purpose, Resources& resources, const Observer& observer, Deadline deadline,
            std::optional<std::uint32_t> settled_at = {});

  Report run() &&;

 private:
  void open_device(Resources& resources);
  /// Which frames the purpose wants pictures of.
  std::optional<std::uint32_t> next_wanted(std::uint32_t from) const;
  bool wants(std::uint32_t frame) const { return next_wanted(frame) == frame; }
  /// Whether any frame may ask to be captured.
  bool takes_requests() const { return stage_.scripted() || observer_.frame; }
  bool renders_every_frame() const;
  std::uint32_t frame_after(std::uint32_t frame) const;

  void run_frame(std::uint32_t frame, double time);
  std::set<std::string> capture_names(const Moment& moment);
  void take_pictures(std::uint32_t frame, const std::set<std::string>& names, const render::FrameResult& result);
  void warn_if_unsettled(std::uint32_t frame, const render::FrameResult& result);
  void warn(const std::string& message);
  void judge();

  const Observer& observer_;
  Purpose purpose_;
  Deadline deadline_;
  Stage stage_;
  const Settings& settings_;
  Strip strip_;  ///< The frames to capture.
  std::optional<CaptureWriter> writer_;
  std::optional<Settling> settling_;
  std::optional<Studio> studio_;
  std::optional<Instruments> instruments_;
  Report report_;
  std::set<std::string> warned_;
  bool has_history_ = false;
  bool saw_something_ = false;
  bool may_warn_unsettled_;
};

}  // namespace tripod::host
