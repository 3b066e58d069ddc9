#include "base/background.hpp"

#include <tbb/task_arena.h>

#include <thread>
#include <utility>

namespace tripod {

std::future<void> run_in_background(std::function<void()> task) {
  // The task is destroyed before the future is ready, so that what it holds is let go by then.
  const auto job =
      std::make_shared<std::packaged_task<void()>>([task = std::move(task)]() mutable { std::exchange(task, {})(); });
  std::future<void> done = job->get_future();
#ifdef __SANITIZE_THREAD__
  std::thread([job] { (*job)(); }).detach();  // The sanitizer cannot see how TBB orders its threads.
#else
  tbb::this_task_arena::enqueue([job] { (*job)(); });
#endif
  return done;
}

}  // namespace tripod
