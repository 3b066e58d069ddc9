#include "base/blob.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "base/error.hpp"

namespace tripod {
namespace {

// The address sanitizer cannot see into the software device's kernels. In its builds, one that overruns meets a fence.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t fence_size = 64 << 20;
#else
constexpr std::size_t fence_size = 0;
#endif

}  // namespace

Pages::Pages(std::size_t size) : size_(size) {
  const std::size_t usable = (std::max<std::size_t>(size, 1) + 4095) / 4096 * 4096, length = usable + fence_size;
  void* memory = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail("out of memory: {} MiB more were needed", size >> 20);
  madvise(memory, usable, MADV_HUGEPAGE);
  if constexpr (fence_size > 0) mprotect(static_cast<std::byte*>(memory) + usable, fence_size, PROT_NONE);
  memory_.reset(static_cast<std::byte*>(memory), [length](std::byte* start) { munmap(start, length); });
}

}  // namespace tripod
