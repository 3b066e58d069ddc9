#include "render/kernel/kernels.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "gpu/glsl.hpp"

namespace tripod::render {

Blob Kernels::spirv_of(KernelSource source, bool software) {
  source.defines.insert(
      {{"SOFTWARE", software}, {"GROUP_SIZE", software ? 8 : 64}, {"GROUP_ITEMS", group_items(software)}});
  return gpu::compile_glsl(assemble(source));
}

void Kernels::prepare(std::span<const KernelSource> sources) {
  std::vector<KernelSource> missing;
  for (const KernelSource& source : sources) {
    if (!programs_.contains(source) && !std::ranges::contains(missing, source)) missing.push_back(source);
  }
  if (missing.empty()) return;
  std::vector<gpu::Program> made(missing.size());
  parallel_for(missing.size(), [&](std::size_t i) {
    made[i].spirv = spirv_of(missing[i], software());
    made[i].pipeline = commands_.device().create_pipeline(made[i].spirv);
  });
  for (std::size_t i = 0; i < missing.size(); ++i) programs_.emplace(std::move(missing[i]), std::move(made[i]));
}

const gpu::Pipeline& Kernels::pipeline_of(const KernelSource& source) {
  if (const auto found = programs_.find(source); found != programs_.end()) return found->second.pipeline;
  prepare({&source, 1});
  return programs_.at(source).pipeline;
}

void Kernels::warm_up(std::span<const KernelSource> sources) {
  const std::size_t known = programs_.size();
  prepare(sources);
  if (programs_.size() == known) return;
  std::vector<const gpu::Program*> programs;
  programs.reserve(sources.size());
  for (const KernelSource& source : sources) programs.push_back(&programs_.at(source));
  gpu::make_machine_code(commands_, programs);
}

std::array<std::uint32_t, 2> Kernels::grid(std::size_t groups) const {
  // 96 divides evenly among the usual thread counts, and 65535 is the least that a device must allow each way.
  const std::uint32_t fast = std::min(groups, 96 * (groups / (96 * 65535) + 1));
  const std::uint32_t slow = (groups + fast - 1) / fast;
  return software() ? std::array{slow, fast} : std::array{fast, slow};
}

}  // namespace tripod::render
