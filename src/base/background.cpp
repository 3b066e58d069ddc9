#include "base/background.hpp"

#include <tbb/task_arena.h>

#include <utility>

namespace tripod {

std::future<void> run_in_background(std::function<void()> task) {
  // The task is destroyed before the future is ready, so that what it holds is let go by then.
  const auto job =
      std::make_shared<std::packaged_task<void()>>([task = std::move(task)]() mutable { std::exchange(task, {})(); });
  std::future<void> done = job->get_future();
  tbb::this_task_arena::enqueue([job] { (*job)(); });
  return done;
}

}  // namespace tripod
