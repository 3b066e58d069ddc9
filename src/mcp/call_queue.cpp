#include "mcp/call_queue.hpp"

#include <poll.h>

#include <algorithm>

#include "base/format.hpp"
#include "host/values.hpp"
#include "mcp/rpc.hpp"

namespace tripod::mcp {
namespace {

/// The library notices a time-out between steps, and says where. It has this many seconds to do so.
constexpr double grace = 0.5;
constexpr double longest_poll = 3600;

}  // namespace

CallQueue::~CallQueue() {
  if (worker_ && !running_) worker_->dismiss();
}

void CallQueue::cancel(const host::Json& id) {
  const auto call = std::ranges::find_if(calls_, [&](const PendingCall& pending) { return pending.id == id; });
  if (call == calls_.end()) return;
  if (call == calls_.begin() && std::exchange(running_, false)) worker_.reset();
  calls_.erase(call);
}

bool CallQueue::wait_for(int descriptor) {
  start_next();
  if (descriptor < 0 && !running_) return false;
  std::array sources{pollfd{.fd = descriptor, .events = POLLIN},
                     pollfd{.fd = worker_ ? worker_->notices().descriptor() : -1, .events = POLLIN}};
  const int milliseconds = running_ ? static_cast<int>(1000 * std::clamp(seconds_left(), 0.0, longest_poll)) + 1 : -1;
  poll(sources.data(), sources.size(), milliseconds);
  if (sources[1].revents != 0) {
    hear_worker();
  } else if (running_ && seconds_left() <= 0) {
    replace_worker(formatted("timed out after {} s", allowed_));
  }
  return sources[0].revents != 0;
}

void CallQueue::start_next() {
  while (!running_ && !calls_.empty()) {
    try {
      if (!worker_) worker_.emplace(tools_);
      worker_->start_call(calls_.front().tool, calls_.front().arguments);
      running_ = true;
      allow(timeout_);
    } catch (const Error& error) {
      finish(failure_result(error));
    }
  }
}

void CallQueue::allow(double seconds) {
  allowed_ = seconds;
  allowed_at_ = Clock::now();
}

double CallQueue::seconds_left() const {
  return allowed_ + grace - std::chrono::duration<double>(Clock::now() - allowed_at_).count();
}

void CallQueue::hear_worker() {
  LineReader& notices = worker_->notices();
  notices.fill();
  while (const auto line = notices.next()) {
    const auto notice = static_cast<Notice>(line->front());
    heed(notice, line->substr(1));
    if (notice == Notice::last_result) return worker_.reset();
  }
  if (notices.ended())
    replace_worker(formatted("the rendering process ended ({}); the next call starts another", worker_->stop()));
}

void CallQueue::heed(Notice notice, std::string_view text) {
  if (notice == Notice::allow) return allow(host::parse_number(text));
  if (notice != Notice::progress) return finish(text);
  if (const host::Json& token = calls_.front().progress_token; !token.is_null()) {
    host::Json params = host::Json::parse(text);
    params["progressToken"] = token;
    notify("notifications/progress", params);
  }
}

void CallQueue::finish(std::string_view result) {
  respond(calls_.front().id, result);
  calls_.pop_front();
  running_ = false;
}

void CallQueue::replace_worker(std::string_view why) {
  worker_.reset();
  if (running_) finish(failure_result({ErrorCode::device, std::string(why)}));
}

}  // namespace tripod::mcp
