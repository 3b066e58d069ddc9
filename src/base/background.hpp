#pragma once

#include <functional>
#include <future>

namespace tripod {

/// Runs `task` on a worker thread. Whatever it refers to must last until the future is ready.
std::future<void> run_in_background(std::function<void()> task);

}  // namespace tripod
