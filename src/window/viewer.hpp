#pragma once

#include "host/frame_loop.hpp"
#include "window/display.hpp"
#include "window/navigator.hpp"
#include "window/panel.hpp"
#include "window/presenter.hpp"

namespace tripod::window {

/// Steps a frame loop at a person's pace: reads the controls, presents each frame, and reloads what is saved.
class Viewer {
 public:
  /// The caller has started opening a device for the display. `settings` are the request's, without its script's.
  Viewer(const Request& request, const host::Settings& settings, host::Resources& resources, Display& display,
         const Observer& observer);

  Report run() &&;

 private:
  using Clock = std::chrono::steady_clock;

  void log(const std::string& line) const;
  /// Logs the lines, and puts them on the panel.
  void tell(std::vector<std::string> lines);
  /// Returns whether the action worked. If its input was at fault, that is shown and the window stays open.
  bool attempt(const std::function<void()>& action);
  void amend(const Request& request);

  void handle(const Input& input);
  void perform(Action action);
  void move_camera(const Motion& motion, double seconds);
  void step_view(int by);
  void go_home();
  void reload();
  void reload_if_saved();
  void print_command() const;
  void take_screenshot();

  /// Returns whether there is anything to draw on.
  bool fit();
  bool running() const { return steps_ > 0 || (!paused_ && !broken_); }
  void draw();
  void present(render::FrameResult& frame);

  const Observer& observer_;
  Display& display_;
  const Request original_;
  std::shared_ptr<LiveWalk> live_walk_;  ///< While the controls are being recorded.
  host::FrameLoop loop_;
  Presenter presenter_;
  Panel panel_;
  std::optional<Navigator> navigator_;
  std::map<std::filesystem::path, Hash> stamps_;
  Clock::time_point polled_ = Clock::now(), watched_;
  std::uint64_t builds_counted_ = 0, idle_waits_counted_ = 0;
  std::uint32_t steps_ = 0, screenshots_ = 0;  ///< Asked for, and yet to be made.
  bool open_ended_;
  bool closed_ = false, paused_ = false;
  bool broken_ = false;    ///< A frame failed, so time stands still until a reload works.
  bool outdated_ = false;  ///< The picture is not of the request as it now stands.
  bool unshown_ = false;   ///< The window does not show the picture and the panel as they now are.
};

}  // namespace tripod::window
