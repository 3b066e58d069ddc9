#pragma once

#include "render/kernel/kernels.hpp"

namespace tripod::render {

/// Prefix sums and a stable sort on the device, with the same result on every device.
class Sorter {
 public:
  explicit Sorter(Kernels& kernels) : kernels_(kernels), commands_(kernels.commands()) {}

  /// Replaces each 32-bit value by the sum of those before it.
  void scan(const gpu::Buffer& values, std::uint32_t count);

  struct Job {
    std::uint32_t count = 0;
    std::uint32_t kept = 0;  ///< How many items have a key other than glsl::dropped_key. The rest are left out.
    std::uint32_t first_bit = 0;
    std::uint32_t bits = 32;
  };
  /// Sorts 64-bit items by some bits of their upper halves. The two buffers may change places; `items` has the result.
  void sort(gpu::Buffer& items, gpu::Buffer& spare, const Job& job);

  std::vector<KernelSource> kernels() const;

 private:
  /// How many items a group takes, and how many times more that is than in other kernels.
  std::uint32_t chunk() const { return kernels_.software() ? 4096 : 1024; }
  std::uint32_t stretch() const { return kernels_.software() ? 1 : 16; }
  std::uint32_t chunks_of(std::uint32_t count) const { return (count + chunk() - 1) / chunk(); }
  KernelSource kernel(const char* file, bool write) const;
  template <class Parameters>
  void run(const char* file, bool write, const Parameters& parameters);

  Kernels& kernels_;
  gpu::Commands& commands_;
  gpu::Buffer places_, chunk_sums_;
};

}  // namespace tripod::render
