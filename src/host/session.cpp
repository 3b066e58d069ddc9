#include "tripod/session.hpp"

#include "base/parallel.hpp"
#include "host/frame_loop.hpp"

namespace tripod {

Session::Session() : resources_(std::make_unique<host::Resources>()) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Report Session::capture(const Request& request, const Observer& observer) {
  const host::Settings settings = host::resolve_settings(request);
  const host::Deadline deadline = host::deadline_of(settings);
  const std::shared_ptr<void> workers = limit_workers(settings.workers);
  resources_->open_engine(settings);
  return host::FrameLoop(request, *resources_, observer, deadline).run();
}

}  // namespace tripod
