#include "render/splat/binner.hpp"

#include <bit>

#include "base/error.hpp"
#include "scene/splats.hpp"

namespace tripod::render {
namespace {

/// Beyond these a list's 32-bit arithmetic would wrap.
constexpr std::uint64_t max_splats = 1 << 28;
constexpr std::uint64_t max_entries = 1 << 29;

constexpr std::size_t counter_bytes = sizeof(std::uint64_t) * glsl::splat_counter_count;

KernelSource project_kernel() { return {"splat/project.comp", {{"EXPANDED", 0}}}; }
KernelSource enter_kernel(bool write) { return {"splat/enter.comp", {{"WRITE", write}}}; }

glm::ivec2 bin_counts(const glsl::Window& window) { return (window.size + glsl::bin_size - 1) / glsl::bin_size; }

}  // namespace

std::vector<KernelSource> SplatBinner::kernels() const {
  std::vector<KernelSource> sources = sorter_.kernels();
  sources.insert(sources.begin(), {project_kernel(), enter_kernel(true), enter_kernel(false)});
  return sources;
}

glsl::BinParameters SplatBinner::describe(const DeviceScene& scene, const glsl::Camera& camera,
                                          const glsl::Window& window) {
  glsl::BinParameters p{.world = scene.world(),
                        .camera = camera,
                        .window = window,
                        .lists = {.bins_across = bin_counts(window).x},
                        .by_distance = !camera.orthographic,
                        .harmonics_range = scene::SplatHarmonics::range};
  std::vector<glsl::Cloud> clouds;
  for (const auto& [instance, harmonics, source] : scene.clouds()) {
    glsl::Cloud& cloud = clouds.emplace_back(harmonics, instance, p.count);
    if (const scene::SplatHarmonics* captured = source->splat_harmonics.get()) {
      cloud.degree = captured->degree;
      cloud.srgb = captured->srgb;
      p.captured = 1;
    }
    p.by_distance &= source->splat_harmonics && source->splat_harmonics->by_distance;
    p.lists.srgb |= cloud.srgb;
    if (p.count + source->positions.size() > max_splats) fail("the scene draws more than {} splats", max_splats);
    p.count += source->positions.size();
  }
  p.lists.clouds = commands_.stage(clouds);
  p.lists.cloud_count = clouds.size();
  return p;
}

/// Leaves `p` describing the splats in view, front to back.
void SplatBinner::project(glsl::BinParameters& p) {
  commands_.label("splats.project");
  commands_.reserve(counters_, counter_bytes);
  commands_.reserve(footprints_, std::size_t{8} * glsl::footprint_longs * p.count);
  commands_.reserve(boxes_, std::size_t{4} * p.count);
  for (gpu::Buffer* list : {&order_, &spare_order_}) commands_.reserve(*list, std::size_t{8} * p.count);
  p.lists.counters = counters_.address;
  p.lists.footprints = footprints_.address;
  p.boxes = boxes_.address;
  p.order = order_.address;
  commands_.barrier();
  commands_.fill(counters_, 0, counter_bytes);
  commands_.barrier();
  kernels_.run(project_kernel(), p, p.count);

  const auto counts = commands_.read_now<std::uint64_t>(counters_, glsl::splat_counter_count);
  const std::uint64_t in_view = counts[glsl::splats_in_view], entries = counts[glsl::splat_entries];
  if (entries > max_entries)
    fail(ErrorCode::device, "the view's splats overlap too much to be listed; try a smaller --size");
  totals_["splats_submitted"] += p.count;
  totals_["splats_in_view"] += in_view;
  totals_["splat_bin_entries"] += entries;
  p.lists.entry_count = entries;

  commands_.label("splats.sort");
  sorter_.sort(order_, spare_order_, {.count = p.count, .kept = static_cast<std::uint32_t>(in_view)});
  p.order = order_.address;
  p.count = in_view;
}

/// Entries are made front to back, and a stable sort by bin keeps them so.
void SplatBinner::deal(glsl::BinParameters& p) {
  commands_.label("splats.bin");
  const std::uint32_t entries = p.lists.entry_count;
  commands_.reserve(offsets_, boxes_.size);
  for (gpu::Buffer* list : {&entries_, &spare_entries_})
    if (list->size < std::size_t{8} * entries) commands_.reserve(*list, std::size_t{8} * (entries + entries / 4));
  p.offsets = offsets_.address;
  p.lists.entries = entries_.address;
  kernels_.run(enter_kernel(false), p, p.count);
  commands_.barrier();
  sorter_.scan(offsets_, p.count);
  kernels_.run(enter_kernel(true), p, p.count);
  commands_.barrier();
  const auto bits = static_cast<std::uint32_t>(std::bit_width(area(bin_counts(p.window)) - 1));
  sorter_.sort(entries_, spare_entries_,
               {.count = entries, .kept = entries, .first_bit = glsl::entry_bin_shift, .bits = bits});
  p.lists.entries = entries_.address;
}

const glsl::SplatLists& SplatBinner::bin(const DeviceScene& scene, const glsl::Camera& camera,
                                         const glsl::Window& window) {
  const glsl::BinParameters request{.world = scene.world(), .camera = camera, .window = window};
  const Hash identity = hash_of(std::as_bytes(std::span(&request, 1)));
  if (identity == last_request_) return lists_;
  forget();
  glsl::BinParameters p = describe(scene, camera, window);
  project(p);
  deal(p);
  last_request_ = identity;
  return lists_ = p.lists;
}

std::uint64_t SplatBinner::take_pixels() {
  const std::uint64_t pixels =
      commands_.read_now<std::uint64_t>(counters_, glsl::splat_counter_count)[glsl::splat_pixels];
  commands_.fill(counters_, 0, counter_bytes);
  commands_.barrier();
  return pixels;
}

}  // namespace tripod::render
