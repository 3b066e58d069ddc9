#include "render/shadow/casters.hpp"

namespace tripod::render {

void Casters::follow(const DeviceScene& scene, PagePool& pool) {
  if (std::exchange(revision_, scene.revision()) == scene.revision()) return;
  const std::uint32_t clusters = scene.world().cluster_count;
  commands_.label("shadow.survey");
  std::swap(boxes_, boxes_before_);
  commands_.reserve(boxes_, sizeof(glsl::ClusterBox) * clusters);
  commands_.barrier();
  kernels_.run(survey_kernel(), glsl::SurveyParameters{scene.world(), boxes_.address}, clusters);
  if (std::exchange(cluster_count_, clusters) != clusters)
    counters_["shadow_pages_invalidated"] += pool.drop_if([](const Page&) { return true; });
  if (pool.size() > 0) invalidate(pool);
  commands_.barrier();
}

void Casters::invalidate(PagePool& pool) {
  const auto pages = static_cast<std::uint32_t>(pool.size());
  const std::size_t bytes = sizeof(std::uint32_t) * pages;
  commands_.reserve(stale_, std::bit_ceil(bytes));
  commands_.fill(stale_, 0, bytes);
  commands_.barrier();
  kernels_.run({"shadow/invalidate.comp"},
               glsl::InvalidateParameters{boxes_before_.address, boxes_.address, commands_.stage(pool.views()),
                                          stale_.address, cluster_count_, pages},
               cluster_and_run_count(kernels_, cluster_count_, pages));
  commands_.barrier();
  following_ = true;
  commands_.read(stale_, 0, bytes, [this, &pool](Bytes flags) {
    const auto* stale = reinterpret_cast<const std::uint32_t*>(flags.data());
    counters_["shadow_pages_invalidated"] += pool.drop_if([&](const Page&) { return *stale++ != 0; });
    following_ = false;
  });
}

void Casters::finish_following() {
  if (following_) commands_.flush();
}

void Casters::draw(const DeviceScene& scene, std::span<const glsl::View> views, std::uint64_t depths) {
  rasteriser_.draw_depths(scene, {.views = views, .size = glsl::page_size, .boxes = boxes_.address, .depths = depths});
}

}  // namespace tripod::render
