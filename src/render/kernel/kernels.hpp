#pragma once

#include <future>
#include <span>

#include "gpu/commands.hpp"
#include "render/kernel/source.hpp"
#include "render/kernel/tallies.hpp"

namespace tripod::render {

/// Compiles kernels when they are first wanted, and dispatches them in the shape that suits the device.
class Kernels {
 public:
  explicit Kernels(gpu::Commands& commands) : commands_(commands), tallies_(commands) {}

  gpu::Commands& commands() const { return commands_; }
  Tallies& tallies() { return tallies_; }
  bool software() const { return commands_.device().adapter().software; }

  /// The software device runs a group as one SIMD vector, and starting one costs it a call; so its groups loop.
  static std::size_t group_items(bool software) { return software ? 4096 : 64; }
  std::size_t group_items() const { return group_items(software()); }

  static Blob spirv_of(KernelSource source, bool software);

  /// Compiles those not yet compiled, in parallel.
  void prepare(std::span<const KernelSource> sources);

  /// The same, and has the driver finish them: the software device makes machine code only at a kernel's first
  /// dispatch. `later` are needed after `first`, and may still be under way on return.
  void warm_up(std::span<const KernelSource> first, const std::vector<KernelSource>& later);

  /// Runs enough groups for `items`, at GROUP_ITEMS each, and perhaps a few more: the kernel lets those do nothing.
  template <class Parameters>
  void run(const KernelSource& source, const Parameters& parameters, std::size_t items) {
    const std::size_t groups = (items + group_items() - 1) / group_items();
    if (groups == 0) return;
    commands_.dispatch(pipeline_of(source), parameters, grid(groups));
    ++dispatches_;
  }

  /// How many have been compiled since the last call.
  std::size_t take_compiled() { return pipelines_.size() - std::exchange(compiled_taken_, pipelines_.size()); }
  std::size_t dispatches() const { return dispatches_; }

 private:
  const gpu::Pipeline& pipeline_of(const KernelSource& source);
  std::array<std::uint32_t, 2> grid(std::size_t groups) const;

  gpu::Commands& commands_;
  Tallies tallies_;
  std::map<KernelSource, gpu::Pipeline> pipelines_;
  std::vector<KernelSource> under_way_;  ///< Until `spare_device_` is ready.
  std::future<void> spare_device_;
  std::size_t compiled_taken_ = 0;
  std::size_t dispatches_ = 0;
};

}  // namespace tripod::render
