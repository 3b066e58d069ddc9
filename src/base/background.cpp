#include "base/background.hpp"

#include <tbb/task_arena.h>

#include <utility>

#include "base/handover.hpp"

namespace tripod {

std::future<void> run_in_background(std::function<void()> task) {
  // The task is destroyed before the future is ready, so that what it holds is let go by then.
  const auto job =
      std::make_shared<std::packaged_task<void()>>([task = std::move(task)]() mutable { std::exchange(task, {})(); });
  std::future<void> done = job->get_future();
  hand_over(job.get());
  tbb::this_task_arena::enqueue([job] {
    take_over(job.get());
    (*job)();
  });
  return done;
}

}  // namespace tripod
