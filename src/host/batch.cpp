#include "tripod/batch.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "host/batch_lanes.hpp"

namespace tripod {
namespace {

void check_batchable(const Request& request, const host::Settings& settings) {
  const std::pair<bool, std::string_view> refused[] = {
      {!settings.output.empty(), "--output"},     {settings.has_strip, "--strip"},
      {!settings.traces.empty(), "--trace"},      {settings.gpu_profile, "--gpu-profile"},
      {!settings.assertions.empty(), "--assert"}, {!settings.recording.empty(), "--record"},
      {bool(request.input), "an input source"},   {bool(request.painter), "a painter"}};
  for (const auto& [given, name] : refused) {
    if (given) fail("a batch returns one frame for each camera and measures nothing, so it cannot take {}", name);
  }
}

void check_camera_names(std::span<const Options> cameras) {
  std::vector<std::string_view> known;
  for (const OptionInfo& option : request_options()) {
    if (option.group == "Camera") known.push_back(option.name);
  }
  for (std::size_t view = 0; view < cameras.size(); ++view) {
    for (const auto& [name, text] : cameras[view]) {
      if (!std::ranges::contains(known, name))
        fail("camera {}: --{} is not an option of a camera; give it to the whole batch", view, name);
    }
  }
}

Request with_camera(Request request, const Options& camera) {
  request.flags.append_range(camera);
  return request;
}

/// Gathers a batch, whose first view is always an ordinary capture: that settles the shapes and the warnings.
class BatchRun {
 public:
  BatchRun(Session& session, const Request& request, std::span<const Options> cameras, const Observer& observer)
      : session_(session), request_(request), cameras_(cameras), observer_(observer) {
    batch_.cameras.resize(cameras.size());
    batch_.coverage.resize(cameras.size());
  }

  Batch run(Deadline deadline) && {
    host::Stage stage(with_camera(request_, cameras_.front()), session_.resources(), deadline);
    const bool in_lanes =
        host::BatchLanes::can_render(stage) && !host::resolve_settings(request_, stage.script_options()).spawn;
    capture(0);
    if (in_lanes && cameras_.size() > 1) {
      host::BatchLanes lanes(request_, stage, session_.resources(), deadline);
      if (const std::uint64_t broken = lanes.render(cameras_, 1, batch_, observer_); broken > 0)
        warn(formatted("{} pixels of later views were NaN or infinite (--pass nan shows them)", broken));
    }
    for (std::size_t view = 1; !in_lanes && view < cameras_.size(); ++view) {
      if (observer_.progress) observer_.progress(view, cameras_.size());
      if (Deadline::clock::now() >= deadline) fail(ErrorCode::device, "timed out at camera {}", view);
      with_context(formatted("camera {}", view), [&] { capture(view); });
    }
    if (observer_.progress) observer_.progress(cameras_.size(), cameras_.size());
    if (std::ranges::max(batch_.coverage) > 0) batch_.failure.reset();
    return std::move(batch_);
  }

 private:
  void capture(std::size_t view) {
    Observer observer;
    if (observer_.progress)
      observer.progress = [&](std::uint32_t, std::uint32_t) { observer_.progress(view, cameras_.size()); };
    Report report = session_.capture(with_camera(request_, cameras_[view]), observer);
    if (report.failure && report.failure->code() != ErrorCode::empty_view) throw Error(*report.failure);
    if (view == 0 || !report.failure) batch_.failure = report.failure;
    std::erase_if(report.captures, [](const Capture& capture) { return !capture.name.empty(); });
    for (std::size_t pass = 0; pass < report.captures.size(); ++pass) {
      const Capture& capture = report.captures[pass];
      if (view == 0) add_stack(capture);
      host::store_view(batch_, view, pass, capture.image, capture.coverage);
    }
    batch_.device = report.device;
    batch_.cameras[view] = report.camera;
    for (const std::string& message : report.warnings) warn(message);
  }

  void add_stack(const Capture& capture) {
    const auto pages = std::make_shared<Pages>(capture.image.data.size() * cameras_.size());
    batch_.passes.push_back({capture.pass, capture.image.shape, {pages, pages->bytes().data()}});
  }

  void warn(const std::string& message) {
    if (std::ranges::contains(batch_.warnings, message)) return;
    batch_.warnings.push_back(message);
    if (observer_.log) observer_.log("warning: " + message);
  }

  Session& session_;
  const Request& request_;
  std::span<const Options> cameras_;
  const Observer& observer_;
  Batch batch_;
};

}  // namespace

std::string option_text(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) {
    char digits[32];
    text.append(text.empty() ? "" : ",").append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  }
  return text;
}

Batch capture_batch(Session& session, const Request& request, std::span<const Options> cameras,
                    const Observer& observer) {
  if (cameras.empty()) fail("a batch needs at least one camera");
  const host::Settings settings = host::resolve_settings(request);
  check_batchable(request, settings);
  check_camera_names(cameras);
  const std::shared_ptr<void> workers = limit_workers(settings.workers);
  session.resources().open_engine(settings, {.lanes = true});
  return BatchRun(session, request, cameras, observer).run(host::deadline_of(settings));
}

}  // namespace tripod
