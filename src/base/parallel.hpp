#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace tripod {

/// Calls `body` once for each index below `count`, on the worker threads, and may be nested.
/// If several calls throw, the lowest index's exception is rethrown, so that errors are reproducible too.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// The same over consecutive ranges [begin, end) of `grain` items. The ranges do not depend on the thread count.
void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body);

std::size_t worker_count();

/// Caps the process's worker threads for as long as the result lives. 0 means one per core.
[[nodiscard]] std::shared_ptr<void> limit_workers(std::size_t count);

}  // namespace tripod
