#pragma once

#include <functional>
#include <thread>

namespace tripod::cli {

/// Calls `expire` from a thread of its own after so many seconds, unless the result has been destroyed by then.
[[nodiscard]] std::jthread start_watchdog(double seconds, std::function<void()> expire);

}  // namespace tripod::cli
