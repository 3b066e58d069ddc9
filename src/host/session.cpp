#include "tripod/session.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "host/frame_loop.hpp"

namespace tripod {
namespace {

using host::Backend;
using host::Purpose;

/// Captures the first frame count past which the picture holds still, which takes a run of its own to find.
Report capture_settled(const Request& request, host::Resources& resources, const Observer& observer,
                       Deadline deadline) {
  if (request.input) fail("--frames auto runs the request twice, so it cannot take an input source");
  Report study = host::FrameLoop(request, Purpose::settle, resources, {.progress = observer.progress}, deadline).run();
  if (!study.convergence->settled_at) return study;
  const std::uint32_t frames = *study.convergence->settled_at;
  if (observer.log) observer.log(formatted("the picture settles after {} frames", frames));
  Report report = host::FrameLoop(request, Purpose::capture, resources, observer, deadline, frames).run();
  report.convergence = study.convergence;
  return report;
}

Report perform(const Request& request, Purpose purpose, host::Resources& resources, const Observer& observer) {
  const host::Settings settings = host::resolve_settings(request);
  const Deadline deadline = host::deadline_of(settings);
  const std::shared_ptr<void> workers = limit_workers(settings.workers);
  if (purpose != Purpose::run && !std::ranges::contains(settings.backends, Backend::vulkan))
    fail(ErrorCode::device,
         "the null backend has no device to make a picture with; use --backend vulkan, or `tripod run`");
  if (purpose == Purpose::run && settings.auto_frames)
    fail("--frames auto needs pictures; `tripod converge` finds the count");
  if (purpose != Purpose::run || !std::ranges::contains(settings.backends, Backend::null))
    resources.open_engine(settings, {.graphics = bool(request.painter)});
  if (purpose == Purpose::capture && settings.auto_frames)
    return capture_settled(request, resources, observer, deadline);
  return host::FrameLoop(request, purpose, resources, observer, deadline).run();
}

}  // namespace

Session::Session() : resources_(std::make_unique<host::Resources>()) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Report Session::capture(const Request& request, const Observer& observer) {
  return perform(request, Purpose::capture, *resources_, observer);
}

Report Session::run(const Request& request, const Observer& observer) {
  return perform(request, Purpose::run, *resources_, observer);
}

Report Session::converge(const Request& request, const Observer& observer) {
  return perform(request, Purpose::converge, *resources_, observer);
}

}  // namespace tripod
