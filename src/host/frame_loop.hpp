#pragma once

#include <set>

#include "host/capture_writer.hpp"
#include "host/frame_source.hpp"
#include "host/instruments.hpp"
#include "host/settling.hpp"

namespace tripod::host {

enum class Purpose {
  capture,   ///< Take the request's pictures.
  run,       ///< Render every frame, and take none.
  converge,  ///< Compare the pictures at each doubling of frames.
  settle,    ///< The same, but only until they have convincingly settled.
  view,      ///< Render every frame for a window, and take pictures if there is an output.
};

/// Takes one request from its first frame to its report.
class FrameLoop {
 public:
  /// The caller has started opening the device, if the request must have one. `settled_at` is the count that `--frames
  /// auto` stands for.
  FrameLoop(Request request, Purpose purpose, Resources& resources, const Observer& observer, Deadline deadline,
            std::optional<std::uint32_t> settled_at = {});

  /// Advances until done, and finishes.
  Report run() &&;

  /// Takes a frame as soon as it is drawn, and may add to its counters.
  using Show = std::function<void(render::FrameResult&)>;

  bool done() const { return next_ >= report_.frames; }
  /// Runs the next frame that matters.
  void advance(const Show& show = {});
  /// A window may finish early; its output is then the last frame that it showed.
  Report finish() &&;

  // The rest is for a window, between frames. None of it advances time.
  const Request& request() const { return request_; }
  Stage& stage() { return stage_; }
  const Stage& stage() const { return stage_; }
  Engine& engine() const { return source_->engine(); }
  bool has_picture() const { return !shown_.pictures.empty(); }
  const Moment& moment() const { return moment_; }
  const render::FrameResult& shown() const { return shown_; }

  /// The counters and timings of the last frame that the device has finished.
  const render::FrameResult& measured() const { return measured_; }

  /// Keeps the time since the last frame off the wall clock. Returns whether measured() has changed.
  bool hold();
  /// Times passes even if the request does not.
  void set_timing(bool on);
  void count(const render::Counters& counters) { instruments_->count(counters); }
  /// Takes a new size, camera or pass, which shows in the next frame or repaint().
  void amend(const Request& request);
  void repaint();
  /// Reads the scene and its scripts again, and repaints. If that throws, the old ones stay.
  void reload();
  void screenshot(const std::filesystem::path& path);

 private:
  using Clock = std::chrono::steady_clock;

  /// A frame that was left running, and is yet to be counted.
  struct Unfinished {
    Moment moment;
    render::FrameResult result;
    double wall_ms;
    std::set<std::string> names;  ///< Under which its pictures are yet to be written.
  };

  /// All of a frame that needs no device.
  struct Stepped {
    Moment moment;
    graph::Frame planned;
    std::vector<std::string> findings;
    bool has_history = false;
  };

  void prepare_to_view();
  void open_device();
  void check_deadline() const;
  /// Which frames the purpose wants pictures of.
  std::optional<std::uint32_t> next_wanted(std::uint32_t from) const;
  bool wants(std::uint32_t frame) const { return next_wanted(frame) == frame; }
  /// Whether any frame may ask to be captured.
  bool takes_requests() const { return stage_.scripted() || observer_.frame; }
  bool renders_every_frame() const;
  bool is_only_painted() const { return request_.painter && request_.scene.empty(); }
  std::uint32_t frame_after(std::uint32_t frame) const;

  Stepped step(std::uint32_t frame, double time);
  bool may_step_ahead(std::uint32_t frame) const;
  bool may_write_later(std::uint32_t frame) const;
  void run_frame(std::uint32_t frame, double time, const Show& show);
  /// Waits for it. Returns whether there was one.
  bool record_unfinished();
  /// After a failure, writes the pictures of the frame before, if they are whole.
  void salvage_unfinished() noexcept;
  render::Output::Form form_for(bool wanted) const;
  render::FrameResult draw(
      const Moment& moment, graph::Frame planned, render::Output::Form form,
      const std::function<void()>& meanwhile = [] {});
  void repaint(Moment moment);
  /// Brings resident pictures to the host, and counts that.
  void fetch(std::vector<render::Picture>& pictures, render::Counters& counters);
  void fetch_shown();
  void finish_viewing();
  std::set<std::string> capture_names(const Moment& moment);
  void take_pictures(std::uint32_t frame, const std::set<std::string>& names, const render::FrameResult& result);
  void warn_if_unsettled(std::uint32_t frame, const render::FrameResult& result);
  void warn(const std::string& message);
  void judge();

  Request request_;
  Resources& resources_;
  const Observer& observer_;
  Purpose purpose_;
  Deadline deadline_;
  Stage stage_;
  const Settings& settings_;
  Strip strip_;  ///< The frames to capture.
  std::optional<CaptureWriter> writer_;
  std::optional<Settling> settling_;
  std::unique_ptr<FrameSource> source_;
  std::optional<Instruments> instruments_;
  Report report_;
  std::uint32_t next_ = 0;
  Clock::time_point tick_;  ///< When the wall clock was last read.
  double wall_time_ = 0;
  Moment moment_;  ///< With `shown_`, what a window last got.
  render::FrameResult shown_, measured_;
  std::optional<Unfinished> unfinished_;
  std::set<std::string> warned_;
  bool has_history_ = false;
  bool saw_something_ = false;
  bool may_warn_unsettled_;
  std::future<Stepped> ahead_;  ///< The next frame, stepped on another thread while this one was recorded.
  std::string unsettled_;       ///< Why, if a pass of this frame says that it has not settled.
};

}  // namespace tripod::host
