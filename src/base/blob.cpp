#include "base/blob.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "base/error.hpp"

namespace tripod {

Pages::Pages(std::size_t size) : size_(size) {
  const std::size_t length = std::max<std::size_t>(size, 1);
  void* memory = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail("out of memory: {} MiB more were needed", size >> 20);
  madvise(memory, length, MADV_HUGEPAGE);
  memory_.reset(static_cast<std::byte*>(memory), [length](std::byte* start) { munmap(start, length); });
}

}  // namespace tripod
