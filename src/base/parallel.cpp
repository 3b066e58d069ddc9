#include "base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <thread>

namespace tripod {
namespace {

void share_out(std::size_t count, const auto& work) {
#ifdef __SANITIZE_THREAD__
  // The sanitizer cannot see how TBB orders its threads.
  const auto every_other = [&](std::size_t first) {
    for (std::size_t index = first; index < count; index += 2) work(index);
  };
  const std::jthread helper(every_other, 1);
  every_other(0);
#else
  // Isolation keeps a waiting thread from taking up an outer task that needs a lock it holds.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
#endif
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);
  std::mutex mutex;
  std::size_t first_failed = count;
  std::exception_ptr failure;
  share_out(count, [&](std::size_t index) {
    try {
      body(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index < first_failed) std::tie(first_failed, failure) = std::pair(index, std::current_exception());
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + grain - 1) / grain,
               [&](std::size_t index) { body(index * grain, std::min(count, (index + 1) * grain)); });
}

std::size_t worker_count() { return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism); }

std::shared_ptr<void> limit_workers(std::size_t count) {
  if (count == 0) return {};
  return std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, count);
}

}  // namespace tripod
