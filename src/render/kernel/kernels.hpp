#pragma once

#include <span>

#include "gpu/machine_code.hpp"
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

  /// The same, and has the driver finish them now instead of at their first dispatch. Give the largest first.
  void warm_up(std::span<const KernelSource> sources);

  /// Runs enough groups for `items`, at GROUP_ITEMS each, and perhaps a few more: the kernel lets those do nothing.
  template <class Parameters>
  void run(const KernelSource& source, const Parameters& parameters, std::size_t items) {
    const std::size_t groups = (items + group_items() - 1) / group_items();
    if (groups == 0) return;
    commands_.dispatch(pipeline_of(source), parameters, grid(groups));
    ++dispatches_;
  }

  /// How many have been compiled since the last call.
  std::size_t take_compiled() { return programs_.size() - std::exchange(compiled_taken_, programs_.size()); }
  std::size_t dispatches() const { return dispatches_; }

 private:
  const gpu::Pipeline& pipeline_of(const KernelSource& source);
  std::array<std::uint32_t, 2> grid(std::size_t groups) const;

  gpu::Commands& commands_;
  Tallies tallies_;
  std::map<KernelSource, gpu::Program> programs_;
  std::size_t compiled_taken_ = 0;
  std::size_t dispatches_ = 0;
};

}  // namespace tripod::render
