#pragma once

#include <chrono>
#include <deque>

#include "mcp/worker.hpp"

namespace tripod::mcp {

struct PendingCall {
  host::Json id;
  std::size_t tool = 0;
  host::Json arguments;
  host::Json progress_token;  ///< Null if the client wants no progress.
};

/// Runs calls in order on a worker, and responds to each. A worker that overruns, crashes or loses its device is
/// replaced for the next call.
class CallQueue {
 public:
  /// `timeout` is the seconds that a call may take, until its tool says otherwise.
  CallQueue(std::span<const Tool> tools, double timeout) : tools_(tools), timeout_(timeout) {}
  CallQueue(const CallQueue&) = delete;
  CallQueue& operator=(const CallQueue&) = delete;
  ~CallQueue();

  bool empty() const { return calls_.empty(); }
  void add(PendingCall call) { calls_.push_back(std::move(call)); }
  /// Drops the call, with no response.
  void cancel(const host::Json& id);

  /// Works until something happens, and returns whether that was input on `descriptor`, which may be negative for none.
  bool wait_for(int descriptor);

 private:
  using Clock = std::chrono::steady_clock;

  void start_next();
  void allow(double seconds);
  double seconds_left() const;
  void hear_worker();
  void heed(Notice notice, std::string_view text);
  void finish(std::string_view result);
  void replace_worker(std::string_view why);

  std::span<const Tool> tools_;
  double timeout_;
  std::deque<PendingCall> calls_;
  std::optional<Worker> worker_;
  bool running_ = false;  ///< Whether the worker has the first call.
  double allowed_ = 0;
  Clock::time_point allowed_at_;
};

}  // namespace tripod::mcp
