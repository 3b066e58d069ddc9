#include "cli/watchdog.hpp"

#include <condition_variable>

namespace tripod::cli {

std::jthread start_watchdog(double seconds, std::function<void()> expire) {
  return std::jthread([seconds, expire = std::move(expire)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    const std::chrono::duration<double> wait(std::min(seconds, 1e9));
    std::condition_variable_any().wait_for(lock, stop, wait, [] { return false; });
    if (!stop.stop_requested()) expire();
  });
}

}  // namespace tripod::cli
