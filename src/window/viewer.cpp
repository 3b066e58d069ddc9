#include "window/viewer.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "host/probe.hpp"
#include "window/flags.hpp"

namespace tripod::window {
namespace {

using namespace std::chrono_literals;

/// How long an idle window sleeps, and how often files are looked at.
constexpr auto rest = 100ms;
/// After a stall, a held key moves the camera no further than in this many seconds.
constexpr double longest_move = 0.1;

std::shared_ptr<LiveWalk> walk_to_record(const Request& request, const host::Settings& settings) {
  return settings.recording.empty() || settings.walk || request.input ? nullptr : std::make_shared<LiveWalk>();
}

Request as_viewed(Request request, const host::Settings& settings, const std::shared_ptr<LiveWalk>& walk) {
  if (walk) request.input = walk;
  // A fixed step then keeps to real time on any screen.
  if (settings.open_ended && settings.step > 0)
    request.options.emplace(request.options.begin(), "frame-limit", exact(1 / settings.step));
  return request;
}

Presenter presenter_for(host::FrameLoop& loop, Display& display) {
  const host::Settings& settings = loop.stage().settings();
  const bool direct = settings.profile == host::PresentProfile::direct;
  const std::string name = loop.request().painter ? program_invocation_short_name : loop.request().scene.filename();
  gpu::Device& device = loop.engine().device;
  auto surface = display.open(*device.adapter().instance, name + " - Tripod", settings.size);
  return with_context(direct ? "--profile direct (the other is readback)" : "--profile readback (the other is direct)",
                      [&] { return Presenter(device, std::move(surface), direct); });
}

/// A camera of the scene's has a lens too, which must outlast it.
void set_lens(Request& request, const scene::Viewpoint& view, double zoom) {
  if (view.orthographic) return set_flag(request, "ortho", exact(2 * view.half_height * zoom));
  set_flag(request, "fov", exact(glm::degrees(2 * std::atan(view.half_height))));
}

std::filesystem::path unused_screenshot_path() {
  for (int number = 1;; ++number) {
    std::filesystem::path path = "screenshot-" + std::to_string(number) + ".png";
    if (!std::filesystem::exists(std::filesystem::symlink_status(path))) return path;
  }
}

}  // namespace

Viewer::Viewer(const Request& request, const host::Settings& settings, host::Resources& resources, Display& display,
               const Observer& observer)
    : observer_(observer),
      display_(display),
      original_(request),
      live_walk_(walk_to_record(request, settings)),
      loop_(as_viewed(request, settings, live_walk_), host::Purpose::view, resources, observer,
            host::deadline_of(settings)),
      presenter_(presenter_for(loop_, display)),
      panel_{.visible = !loop_.stage().settings().no_panel},
      idle_waits_counted_(loop_.engine().device.idle_waits()),
      open_ended_(settings.open_ended),
      paused_(settings.paused) {
  if (paused_) steps_ = 1;
}

Report Viewer::run() && {
  for (bool idle = false; !closed_ && !loop_.done();) {
    handle(display_.poll(idle ? rest : 0ms));
    reload_if_saved();
    const bool visible = fit();
    idle = !visible || (!running() && !outdated_);
    if (!visible || !running()) unshown_ |= loop_.hold();
    if (visible) draw();
    for (; screenshots_ > 0 && loop_.has_picture(); --screenshots_) attempt([&] { take_screenshot(); });
  }
  return std::move(loop_).finish();
}

void Viewer::log(const std::string& line) const {
  if (observer_.log) observer_.log(line);
}

void Viewer::tell(std::vector<std::string> lines) {
  for (const std::string& line : lines) log(line);
  panel_.notes = std::move(lines);
  unshown_ = true;
}

bool Viewer::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::bad_input || !loop_.has_picture()) throw;
    panel_.error = error.what();
    log("error: " + panel_.error);
    unshown_ = true;
    return false;
  }
}

void Viewer::amend(const Request& request) {
  loop_.amend(request);
  outdated_ = true;
}

void Viewer::handle(const Input& input) {
  const Clock::time_point before = std::exchange(polled_, Clock::now());
  const std::chrono::duration<double> since = polled_ - before;
  unshown_ |= input.exposed;
  if (live_walk_) {
    live_walk_->add(input.motion);
  } else if (input.motion.any() && loop_.has_picture() && !loop_.stage().steering().moves()) {
    attempt([&] { move_camera(input.motion, std::min(since.count(), longest_move)); });
  }
  if (input.click && loop_.has_picture() && !original_.scene.empty())
    attempt([&] { tell(host::probe_in_brief(loop_.stage(), loop_.engine(), loop_.moment(), *input.click)); });
  for (const Action action : input.actions) attempt([&] { perform(action); });
}

void Viewer::perform(Action action) {
  unshown_ = true;
  if (!broken_) panel_.error.clear();
  switch (action) {
    case Action::quit: closed_ = true; break;
    case Action::next_view: return step_view(1);
    case Action::previous_view: return step_view(-1);
    case Action::pause: paused_ = !paused_; return tell({paused_ ? "paused" : "running"});
    case Action::step: std::exchange(paused_, true) ? void(++steps_) : tell({"paused"}); break;
    case Action::screenshot: ++screenshots_; break;
    case Action::print_command: return print_command();
    case Action::reload: return reload();
    case Action::toggle_panel: panel_.visible = !panel_.visible; break;
    case Action::home: return go_home();
  }
}

void Viewer::move_camera(const Motion& motion, double seconds) {
  const host::Stage& stage = loop_.stage();
  const host::CameraSettings& camera = stage.settings().camera;
  const scene::Viewpoint& view = loop_.moment().view;
  if (!navigator_) navigator_.emplace(view, camera.target.value_or(stage.bounds().center()), stage.bounds().radius());
  sim::Walker walker = stage.steering().walker().value_or(host::walker_at(view));
  const double zoom = navigator_->move(walker, view, motion, seconds);
  Request request = loop_.request();
  if (camera.from_file || view.orthographic) set_lens(request, view, zoom);
  set_pose(request, walker);
  amend(request);
}

void Viewer::step_view(int by) {
  if (original_.scene.empty()) return;
  const std::vector<graph::View> views = loop_.stage().scripts().views();
  const auto current = std::ranges::find(views, loop_.stage().settings().passes.front(), &graph::View::name);
  const graph::View& next = views[(current - views.begin() + std::ssize(views) + by) % std::ssize(views)];
  Request request = loop_.request();
  set_flag(request, "pass", next.name);
  amend(request);
  broken_ = false;
  panel_.error.clear();
  tell({"view " + next.name + ": " + next.description});
}

void Viewer::go_home() {
  if (loop_.stage().steering().moves()) return;
  Request request = loop_.request();
  request.flags = original_.flags;
  set_flag(request, "pass", loop_.stage().settings().passes.front());
  amend(request);
  navigator_.reset();
}

void Viewer::reload() {
  if (original_.painter || !loop_.has_picture()) return;
  // Even an attempt that fails may have drawn over the picture.
  outdated_ = true;
  loop_.reload();
  broken_ = false;
  panel_.error.clear();
  tell({"reloaded"});
}

void Viewer::reload_if_saved() {
  if (Clock::now() < watched_ + rest) return;
  watched_ = Clock::now();
  bool saved = false;
  for (const std::filesystem::path& file : loop_.stage().files()) {
    const Hash stamp = host::stamp_of({file});
    saved |= std::exchange(stamps_.try_emplace(file, stamp).first->second, stamp) != stamp;
  }
  if (saved) attempt([&] { reload(); });
}

void Viewer::print_command() const {
  if (!loop_.has_picture()) return;
  const host::Stage& stage = loop_.stage();
  const host::Moment& moment = loop_.moment();
  Request request = loop_.request();
  if (std::optional<sim::Walker> walker = stage.steering().walker()) {
    walker->eye = moment.view.eye;  // A collider may have stopped it short.
    if (stage.settings().camera.from_file) set_lens(request, moment.view, 1);
    set_pose(request, *walker);
  }
  set_flag(request, "frames", std::to_string(moment.frame + 1));
  if (stage.settings().step == 0)
    set_flag(request, "fixed-step", exact(moment.frame > 0 ? moment.time / moment.frame : 1));
  observer_.print ? observer_.print(capture_command(request)) : log(capture_command(request));
}

void Viewer::take_screenshot() {
  const std::filesystem::path path = unused_screenshot_path();
  loop_.screenshot(path);
  tell({"saved " + path.string()});
}

bool Viewer::fit() {
  const glm::uvec2 window = display_.size();
  const auto [width, height] = presenter_.swapchain().fit({window.x, window.y});
  if (width == 0) return false;
  unshown_ |= presenter_.swapchain().builds() != builds_counted_;
  if (glm::ivec2(width, height) != loop_.stage().settings().size) {
    Request request = loop_.request();
    set_flag(request, "size", std::to_string(width) + 'x' + std::to_string(height));
    amend(request);
  }
  return true;
}

void Viewer::draw() {
  loop_.set_timing(panel_.visible);
  if (running()) {
    steps_ -= steps_ > 0;
    const auto advance = [&] { loop_.advance([&](render::FrameResult& frame) { present(frame); }); };
    // With nobody to mend it, a frame that fails ends the run.
    open_ended_ ? void(broken_ = !attempt(advance)) : advance();
    outdated_ = broken_;
    if (!broken_) return;
  }
  if (std::exchange(outdated_, false)) {
    broken_ |= !attempt([&] { loop_.repaint(); });
    unshown_ = true;
  }
  if (!unshown_) return;
  render::FrameResult frame = loop_.shown();
  frame.counters.clear();
  present(frame);
  loop_.count(frame.counters);
}

/// Adds what it counts to the frame's counters.
void Viewer::present(render::FrameResult& frame) {
  const host::Settings& settings = loop_.stage().settings();
  panel_.heading = settings.passes.front() + ", frame " + std::to_string(loop_.moment().frame) +
                   (paused_ ? ", paused\n" : "\n") + std::to_string(settings.size.x) + 'x' +
                   std::to_string(settings.size.y) + ", " + std::string(host::name_of(settings.profile));
  const render::Picture& picture = frame.pictures.front();
  // A frame that fails after a resize leaves only a picture of the old size.
  if (glm::ivec2(picture.shape.width, picture.shape.height) != settings.size) return;
  const Image panel = panel_.draw(loop_.measured(), settings.size, display_.scale());
  const bool presented = presenter_.present(picture, panel);
  unshown_ = !presented || presenter_.swapchain().stale();

  const auto since = [](std::uint64_t& counted, std::uint64_t now) { return now - std::exchange(counted, now); };
  frame.counters["frames_presented"] = presented;
  frame.counters["swapchains_built"] = since(builds_counted_, presenter_.swapchain().builds());
  frame.counters["queue_idle_waits"] = since(idle_waits_counted_, loop_.engine().device.idle_waits());
}

}  // namespace tripod::window
