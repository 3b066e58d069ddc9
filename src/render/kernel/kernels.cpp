#include "render/kernel/kernels.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "gpu/glsl.hpp"
#include "gpu/spare_device.hpp"

namespace tripod::render {

Blob Kernels::spirv_of(KernelSource source, bool software) {
  source.defines.insert(
      {{"SOFTWARE", software}, {"GROUP_SIZE", software ? 8 : 64}, {"GROUP_ITEMS", group_items(software)}});
  return gpu::compile_glsl(assemble(source));
}

void Kernels::prepare(std::span<const KernelSource> sources) {
  std::vector<KernelSource> missing;
  for (const KernelSource& source : sources) {
    if (!pipelines_.contains(source) && !std::ranges::contains(missing, source)) missing.push_back(source);
  }
  if (missing.empty()) return;
  std::vector<gpu::Pipeline> made(missing.size());
  parallel_for(missing.size(),
               [&](std::size_t i) { made[i] = commands_.device().create_pipeline(spirv_of(missing[i], software())); });
  for (std::size_t i = 0; i < missing.size(); ++i) pipelines_.emplace(std::move(missing[i]), std::move(made[i]));
}

const gpu::Pipeline& Kernels::pipeline_of(const KernelSource& source) {
  if (spare_device_.valid() && std::ranges::contains(under_way_, source)) std::exchange(spare_device_, {}).wait();
  if (const auto found = pipelines_.find(source); found != pipelines_.end()) return found->second;
  prepare({&source, 1});
  return pipelines_.at(source);
}

void Kernels::warm_up(std::span<const KernelSource> first, const std::vector<KernelSource>& later) {
  const auto is_new = [&](const KernelSource& source) { return !pipelines_.contains(source); };
  if (software() && worker_count() > 1 && std::ranges::any_of(later, is_new)) {
    under_way_ = later;
    spare_device_ = std::async(std::launch::async, [later] {
      std::vector<Blob> codes;
      codes.reserve(later.size());
      for (const KernelSource& source : later) codes.push_back(spirv_of(source, true));
      gpu::compile_on_spare_device(codes);
    });
  }
  std::vector<KernelSource> all(later);
  all.append_range(first);
  prepare(all);
  for (const KernelSource& source : first) commands_.dispatch(pipelines_.at(source), 0, {0, 0});
  commands_.flush();
}

std::array<std::uint32_t, 2> Kernels::grid(std::size_t groups) const {
  // 96 divides evenly among the usual thread counts, and 65535 is the least that a device must allow each way.
  const std::uint32_t fast = std::min(groups, 96 * (groups / (96 * 65535) + 1));
  const std::uint32_t slow = (groups + fast - 1) / fast;
  return software() ? std::array{slow, fast} : std::array{fast, slow};
}

}  // namespace tripod::render
