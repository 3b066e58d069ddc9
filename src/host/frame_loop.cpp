#include "host/frame_loop.hpp"

#include <algorithm>
#include <bit>
#include <thread>

#include "bake/fingerprint.hpp"
#include "base/error.hpp"
#include "host/simulation.hpp"
#include "host/studio.hpp"
#include "scene/lightmap.hpp"

namespace tripod::host {
namespace {

using Form = render::Output::Form;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

void check_capture_name(const std::string& name) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-' || c == '.'; };
  if (name.empty() || name.starts_with('.') || !std::ranges::all_of(name, plain))
    fail("request_capture({:?}): a name is of letters, digits, _, - and ., and does not start with .", name);
}

void hold_to_limit(Clock::time_point frame_start, double frames_a_second, Deadline deadline) {
  const auto period = std::chrono::ceil<Clock::duration>(Seconds(std::min(1 / frames_a_second, 1e9)));
  std::this_thread::sleep_until(std::min(frame_start + period, deadline));
}

}  // namespace

FrameLoop::FrameLoop(Request request, Purpose purpose, Resources& resources, const Observer& observer,
                     Deadline deadline, std::optional<std::uint32_t> settled_at)
    : request_(std::move(request)),
      resources_(resources),
      observer_(observer),
      purpose_(purpose),
      deadline_(deadline),
      stage_(request_, resources, deadline),
      settings_(stage_.settings()),
      strip_(settled_at ? Strip{*settled_at - 1, *settled_at - 1} : settings_.strip),
      report_{.device = {.name = "none", .kind = "null", .driver = "none"},
              .frames = settled_at.value_or(settings_.frames)},
      may_warn_unsettled_(!settled_at) {
  if (settings_.step == 0 && purpose != Purpose::run && purpose != Purpose::view)
    fail("--fixed-step 0 follows the wall clock, which a capture cannot; give a step above 0");
  if (purpose == Purpose::capture) {
    writer_.emplace(request_, settings_, stage_.files(), observer);
  } else if (purpose == Purpose::view) {
    prepare_to_view();
  } else if (purpose != Purpose::run) {
    settling_.emplace(settings_.settle_tolerance);
    report_.frames = std::bit_floor(settings_.frames > 1 ? settings_.frames : settings_.max_frames);
  }
  open_device();
  instruments_.emplace(stage_, source_ && !is_only_painted(), purpose == Purpose::view);
  if (source_) set_timing(false);
  for (const std::string& message : stage_.scene().warnings) warn(message);
}

void FrameLoop::set_timing(bool on) { engine().renderer.commands().set_profiling(on || instruments_->time_passes()); }

void FrameLoop::open_device() {
  const bool may_do_without = purpose_ == Purpose::run && std::ranges::contains(settings_.backends, Backend::null);
  if (may_do_without && settings_.backends.front() == Backend::null) return;
  if (may_do_without) {
    try {
      resources_.open_engine(settings_, {.graphics = bool(request_.painter)});
      resources_.engine();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::device) throw;
      return warn(formatted("running on the null backend, with no device: {}", error.what()));
    }
  }
  source_ = request_.painter ? set_up_easel(request_, stage_, resources_, deadline_)
                             : std::make_unique<Studio>(stage_, resources_, deadline_);
  report_.device = engine().info();
  if (observer_.log) {
    observer_.log(formatted("device: {} ({}, {}){}", report_.device.name, report_.device.kind, report_.device.driver,
                            report_.profile.empty() ? "" : ", profile: " + report_.profile));
  }
  for (const std::string& message : engine().passed_over) warn(message);
}

std::optional<std::uint32_t> FrameLoop::next_wanted(std::uint32_t from) const {
  if ((!writer_ && !settling_) || from >= report_.frames) return std::nullopt;
  if (settling_) return std::bit_ceil(from + 1) - 1;
  const auto& [first, last, stride] = strip_;
  const std::uint64_t next = from <= first ? first : first + (std::uint64_t{from - first - 1} / stride + 1) * stride;
  return next <= last ? std::optional<std::uint32_t>(next) : std::nullopt;
}

bool FrameLoop::renders_every_frame() const {
  return purpose_ == Purpose::run || purpose_ == Purpose::view || request_.painter || settings_.frame_limit ||
         instruments_->watch_every_frame();
}

std::uint32_t FrameLoop::frame_after(std::uint32_t frame) const {
  if (renders_every_frame() || takes_requests()) return frame + 1;
  const std::optional<std::uint32_t> wanted = next_wanted(frame + 1);
  if (!wanted) return report_.frames;
  // With nothing carried from frame to frame, only a wanted frame and the one before it, for motion, matter.
  return stage_.stateful() || has_history_ ? frame + 1 : std::max(frame + 1, *wanted - 1);
}

Report FrameLoop::run() && {
  try {
    while (!done()) advance();
  } catch (...) {
    salvage_unfinished();
    throw;
  }
  return std::move(*this).finish();
}

void FrameLoop::check_deadline() const {
  if (Clock::now() >= deadline_) fail(ErrorCode::device, "timed out at frame {}", next_);
}

void FrameLoop::advance(const Show& show) {
  const std::uint32_t frame = next_;
  const Clock::time_point now = Clock::now(), before = std::exchange(tick_, now);
  if (frame > 0) wall_time_ += Seconds(now - before).count();
  run_frame(frame, settings_.step > 0 ? frame * settings_.step : wall_time_, show);
  if (settings_.frame_limit) hold_to_limit(now, *settings_.frame_limit, deadline_);
  check_deadline();
  if (purpose_ == Purpose::settle && settling_->is_convincing()) report_.frames = frame + 1;
  next_ = frame_after(frame);
  if (observer_.progress) observer_.progress(next_, report_.frames);
}

Report FrameLoop::finish() && {
  record_unfinished();
  if (purpose_ == Purpose::view) finish_viewing();
  if (writer_) report_.captures.append_range(writer_->finish());
  instruments_->finish(report_);
  judge();
  return std::move(report_);
}

/// The empty name stands for a frame that the purpose wants.
std::set<std::string> FrameLoop::capture_names(const Moment& moment) {
  PendingFrame pending{moment.frame, moment.time, camera_report(moment.view, settings_.size), moment.capture_requests};
  if (observer_.frame) observer_.frame(pending);
  std::ranges::for_each(pending.requested, check_capture_name);
  std::set<std::string> names;
  if (writer_) names.insert_range(pending.requested);
  if (!writer_ && !settling_ && !pending.requested.empty())
    warn(purpose_ == Purpose::run ? "request_capture is ignored: a run takes no pictures"
                                  : "request_capture is ignored without -o");
  if (wants(moment.frame)) names.emplace();
  return names;
}

FrameLoop::Stepped FrameLoop::step(std::uint32_t frame, double time) {
  Stepped stepped{.moment = stage_.step(frame, time)};
  const graph::Frame declared = std::exchange(stepped.moment.declared, {});
  stepped.planned = graph::plan(declared, stage_.selection());
  stepped.findings = graph::check(declared, stepped.planned, stage_.selection()).messages();
  stepped.has_history = stage_.temporal_effects().any() || graph::has_history(stepped.planned);
  return stepped;
}

/// Only if nobody could tell: no callback, trace or early end may see the stage between two frames.
bool FrameLoop::may_step_ahead(std::uint32_t frame) const {
  const bool watched = observer_.frame || request_.input || request_.painter || !settings_.traces.empty();
  return (purpose_ == Purpose::capture || purpose_ == Purpose::run) && stage_.has_scripts() && !watched &&
         settings_.step > 0 && frame + 1 < report_.frames && frame_after(frame) == frame + 1;
}

/// Whether the frame's pictures may wait until the next has been started, which keeps the device at work.
bool FrameLoop::may_write_later(std::uint32_t frame) const {
  return purpose_ == Purpose::capture && wants(frame + 1) && !observer_.frame && !request_.painter &&
         !settings_.frame_limit;
}

void FrameLoop::run_frame(std::uint32_t frame, double time, const Show& show) {
  const Clock::time_point start = Clock::now();
  auto [moment, planned, findings, has_history] = ahead_.valid() ? ahead_.get() : step(frame, time);
  for (const std::string& message : findings) warn(message);
  has_history_ = has_history;
  unsettled_.clear();
  for (const graph::Pass& pass : planned.queue)
    if (!pass.unsettled.empty()) unsettled_ = pass.unsettled;
  const std::set<std::string> names = capture_names(moment);
  if (names.empty() && !has_history_ && !renders_every_frame()) {
    if (takes_requests() || wants(frame + 1)) source_->pass_over(moment);
    return;
  }

  if (scene::baked_light(stage_.scene())) {
    const std::string drift = bake::describe_drift(stage_.model().scene, stage_.scene());
    if (!drift.empty()) warn(formatted("the baked light is stale: {} since the bake", drift));
  }
  const std::size_t passes = planned.cameras.size() + planned.dispatches.size() + planned.queue.size();
  render::Counters simulated = stage_.simulation() ? stage_.simulation()->take_counters() : render::Counters();
  render::FrameResult result;
  if (source_) {
    const auto step_ahead = [&] {
      if (may_step_ahead(frame))
        ahead_ = std::async(std::launch::async, &FrameLoop::step, this, frame + 1, (frame + 1) * settings_.step);
    };
    result = draw(moment, std::move(planned), form_for(!names.empty()), step_ahead);
    if (ahead_.valid()) ahead_.wait();
    result.counters["frames_rendered"] = 1;
  }
  result.counters["passes_scheduled"] = passes;
  result.counters.merge(simulated);
  if (!names.empty()) fetch(result.pictures, result.counters);
  if (show) {
    if (form_for(true) == Form::picture) engine().renderer.complete(result);
    result.counters["frames_overlapped"] = result.overlapped;
    std::tie(moment_, shown_) = std::tie(moment, result);
    show(result);
  }
  record_unfinished();
  // Outside a window, a trace's wall time is each frame's own, so its frames do not overlap.
  const bool overlaps = source_ && (names.empty() || may_write_later(frame)) && (show || settings_.traces.empty());
  if (source_ && !overlaps) engine().renderer.complete(result);
  if (!names.empty() && !settling_) warn_if_unsettled(frame, result);
  unfinished_ = {std::move(moment), std::move(result), 1000 * Seconds(Clock::now() - start).count(), names};
  if (!unfinished_->result.pending) record_unfinished();
}

bool FrameLoop::record_unfinished() {
  if (!unfinished_) return false;
  auto [moment, result, wall_ms, names] = *std::exchange(unfinished_, std::nullopt);
  if (source_) engine().renderer.complete(result);
  instruments_->record(moment, result, wall_ms, report_);
  measured_ = {.counters = std::move(result.counters), .timings = std::move(result.timings)};
  if (!names.empty()) take_pictures(moment.frame, names, result);
  return true;
}

void FrameLoop::salvage_unfinished() noexcept {
  if (!unfinished_ || unfinished_->names.empty()) return;
  try {
    if (unfinished_->result.pending->complete || !engine().device.abandoned()) record_unfinished();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the first failure is the one to report.
  }
}

Form FrameLoop::form_for(bool wanted) const {
  if (purpose_ == Purpose::view)
    return report_.profile == name_of(PresentProfile::direct) ? Form::resident : Form::picture;
  return !wanted ? Form::unread : writer_ ? writer_->form() : Form::picture;
}

render::FrameResult FrameLoop::draw(const Moment& moment, graph::Frame planned, Form form,
                                    const std::function<void()>& meanwhile) {
  std::vector<render::Output> outputs;
  for (const std::optional<graph::View>& view : stage_.views()) {
    const bool as_values = view && settings_.view_values && purpose_ == Purpose::capture && form == Form::picture &&
                           settings_.output.empty();
    if (form != Form::unread || renders_every_frame()) outputs.push_back({view, as_values ? Form::values : form});
  }
  return source_->render(moment, std::move(planned), std::move(outputs), meanwhile);
}

void FrameLoop::fetch(std::vector<render::Picture>& pictures, render::Counters& counters) {
  for (render::Picture& picture : pictures) {
    if (!picture.pixels.empty()) continue;
    engine().renderer.read_back(picture);
    ++counters["readbacks"];
  }
}

void FrameLoop::take_pictures(std::uint32_t frame, const std::set<std::string>& names,
                              const render::FrameResult& result) {
  saw_something_ |= result.covered_pixels > 0;
  if (settling_) return settling_->add(frame + 1, result.pictures.front());
  std::size_t left = names.size() * result.pictures.size();
  for (const std::string& name : names) {
    for (std::size_t i = 0; i < result.pictures.size(); ++i) {
      const bool last = --left == 0 && name.empty() && !next_wanted(frame + 1);
      const Capture capture{.pass = settings_.passes[i], .frame = frame, .name = name};
      writer_->add(report_.device, capture, result.pictures[i], last);
    }
  }
}

}  // namespace tripod::host
