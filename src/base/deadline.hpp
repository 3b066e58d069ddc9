#pragma once

#include <chrono>

namespace tripod {

/// When a request's --timeout runs out; Deadline::max() if it has none.
using Deadline = std::chrono::steady_clock::time_point;

}  // namespace tripod
