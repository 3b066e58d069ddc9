#include "render/raster/rasteriser.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "base/error.hpp"

namespace tripod::render {
namespace {

constexpr int max_window_pixels = 1 << 22;
/// The counters have a cache line or two to themselves.
constexpr std::size_t counter_bytes = 128;
static_assert(sizeof(std::uint32_t) * glsl::raster_counter_count <= counter_bytes);
/// Enough to fill a GPU several times over. Starting one that has nothing to do is not free.
constexpr std::size_t gpu_setup_groups = 16384;
/// Each takes one long run of clusters, whose vertices and samples then stay in its core's caches.
constexpr std::size_t software_setup_groups = 192;
/// Beyond this a list's 32-bit arithmetic would wrap.
constexpr std::size_t max_list_items = 1 << 29;

glm::ivec2 tile_counts(const glsl::Window& window) { return (window.size + glsl::tile_size - 1) / glsl::tile_size; }

std::size_t tile_count(const glsl::RasterParameters& p) { return area(p.tile_counts) * std::max(p.view_count, 1U); }

KernelSource for_mode(KernelSource source, const RasterMode& mode) {
  if (mode.views) source.defines["VIEWS"] = 1;
  return source;
}

KernelSource triangle_kernel(const char* file, const Features& features, const RasterMode& mode) {
  return for_mode({file, {{"SAMPLES", mode.samples}, {"EXPANDED", features.expanded && !mode.views}}}, mode);
}

KernelSource setup_kernel(const Features& features, const RasterMode& mode) {
  KernelSource source = triangle_kernel("raster/setup.comp", features, mode);
  if (features.scattered) source.defines["SCATTERED"] = 1;
  return source;
}

KernelSource cull_kernel(const RasterMode& mode) {
  return {mode.views ? "raster/cull_views.comp" : "raster/cull.comp", {{"EXPANDED", 0}}};
}

KernelSource bin_kernel(const RasterMode& mode) { return for_mode({"raster/bin.comp", {{"SAMPLES", 1}}}, mode); }

KernelSource tile_kernel(const Features& features, const RasterMode& mode) {
  const std::uint32_t cutout = features.instance_flags & mode.cutout;
  const std::uint32_t layered = features.instance_flags & mode.layered;
  KernelSource source = triangle_kernel("raster/tile.comp", features, mode);
  source.defines.insert({{"CUTOUT", (cutout & mode.solid) != 0},
                         {"LAYERS", layered != 0},
                         {"FRONT_ONLY", mode.listed == RasterMode::Listed::front},
                         {"COUNT_ONLY", mode.listed == RasterMode::Listed::none},
                         {"LAYER_CUTOUT", layered != 0 && (cutout & ~mode.solid) != 0}});
  return source;
}

}  // namespace

std::vector<glsl::Window> windows_of(const glm::ivec2& size) {
  const int width = std::min(size.x, glsl::max_window_size);
  const int height = std::min(max_window_pixels / width / glsl::tile_size * glsl::tile_size, glsl::max_window_size);
  std::vector<glsl::Window> windows;
  for (int y = 0; y < size.y; y += height) {
    for (int x = 0; x < size.x; x += width)
      windows.push_back({{x, y}, glm::min(glm::ivec2(width, height), size - glm::ivec2(x, y))});
  }
  return windows;
}

std::size_t block_order_count(const glsl::Window& window) {
  const glm::ivec2 padded = (window.size + glsl::block_size - 1) / glsl::block_size * glsl::block_size;
  return std::size_t{1} * padded.x * padded.y;
}

std::size_t cluster_and_run_count(const Kernels& kernels, std::size_t clusters, std::size_t views) {
  const std::size_t groups = (clusters + kernels.group_items() - 1) / kernels.group_items();
  return groups * kernels.group_items() * ((views + glsl::views_at_once - 1) / glsl::views_at_once);
}

std::vector<KernelSource> Rasteriser::kernels_for(const Features& features, const RasterMode& mode) {
  return {tile_kernel(features, mode), setup_kernel(features, mode), cull_kernel(mode), bin_kernel(mode)};
}

KernelSource Rasteriser::clip_kernel(const Features& features, const RasterMode& mode) {
  return triangle_kernel("raster/clip.comp", features, mode);
}

Rasteriser::Rasteriser(Kernels& kernels, Counters& counters)
    : kernels_(kernels), commands_(kernels.commands()), totals_(counters) {}

/// Returns whether the list was too short.
bool Rasteriser::grow(List& list, std::size_t needed) {
  if (needed <= list.capacity()) return false;
  if (needed > max_list_items) {
    fail(ErrorCode::device, "the view has more than {} overlapping fragments or triangles; try a smaller --size",
         max_list_items);
  }
  commands_.reserve(list.buffer, (needed + needed / 4) * list.item_size);
  return true;
}

void Rasteriser::reserve(const DeviceScene& scene, const glsl::RasterParameters& request, int samples) {
  const bool views = request.view_count > 0;
  // The number of views changes from frame to frame.
  const std::size_t tiles = views ? std::bit_ceil(tile_count(request)) : tile_count(request);
  const std::size_t pixels = tiles * glsl::tile_size * glsl::tile_size;
  commands_.reserve(cleared_, counter_bytes + tiles * glsl::tile_words * 4);
  if (small_keys_.size < pixels * samples * 8) small_keys_ = commands_.create_zeroed(pixels * samples * 8);
  // First guesses, which most views stay within.
  const std::size_t triangles = std::min<std::size_t>(scene.triangle_count(), pixels / 4) + 1024;
  grow(visible_clusters_,
       views ? 4 * std::min(scene.world().cluster_count, 1U << 16) + 4096 : scene.world().cluster_count + 1);
  grow(clipped_, 1 << 14);
  grow(records_, triangles);
  grow(rows_, 2 * triangles + tiles);
  grow(links_, 2 * triangles + 16 * tiles);
  if (views) return;
  if (const std::size_t spans = block_order_count(request.window); spans_.size < spans * 8) {
    occupied_ = commands_.create_zeroed(spans / glsl::tile_size / glsl::tile_size * 4);
    spans_ = commands_.create_zeroed(spans * 8);
  }
  grow(keys_, block_order_count(request.window) * 7 / 4);
  grow(places_, keys_.capacity());
}

glsl::RasterParameters Rasteriser::parameters(glsl::RasterParameters request) const {
  request.fragments = {spans_.address,  occupied_.address, keys_.buffer.address, places_.buffer.address, 0,
                       keys_.capacity()};
  request.counters = cleared_.address;
  request.visible_clusters = visible_clusters_.buffer.address;
  request.clipped = clipped_.buffer.address;
  request.records = records_.buffer.address;
  request.rows = rows_.buffer.address;
  request.links = links_.buffer.address;
  request.tiles = cleared_.address + counter_bytes;
  request.small_keys = small_keys_.address;
  request.visible_capacity = visible_clusters_.capacity();
  request.clipped_capacity = clipped_.capacity();
  request.record_capacity = records_.capacity();
  request.row_capacity = rows_.capacity();
  request.link_capacity = links_.capacity();
  request.last_small_key = small_keys_.size / 8 - 1;
  request.last_tile_word = tile_count(request) * glsl::tile_words - 1;
  return request;
}

void Rasteriser::read_counters() {
  std::ranges::copy(commands_.read_now<std::uint32_t>(cleared_, counts_.size()), counts_.begin());
}

bool Rasteriser::grow_queues() {
  const bool clusters_grew = grow(visible_clusters_, counts_[glsl::counter_clusters]);
  const bool clipped_grew = grow(clipped_, counts_[glsl::counter_clipped]);
  const bool records_grew = grow(records_, counts_[glsl::counter_records]);
  return grow(rows_, counts_[glsl::counter_rows]) || records_grew || clipped_grew || clusters_grew;
}

/// Sorts each tile's layers, if they are many and each covers much of it. Returns false if a list overflowed.
bool Rasteriser::order_layers(const glsl::RasterParameters& p) {
  read_counters();
  const std::size_t links = counts_[glsl::counter_links];
  if (grow_queues() || grow(links_, links)) return false;
  if (links > 8 * tile_count(p) && layered_slots_ > 16 * links)
    kernels_.run({"raster/order.comp", {{"SAMPLES", 1}}}, p, 2 * tile_count(p));
  return true;
}

/// Returns false if a list overflowed. Samples that small triangles have written stay valid for the next attempt.
bool Rasteriser::attempt(const glsl::RasterParameters& p, const Features& features, const RasterMode& mode) {
  const std::string name = mode.views ? "shadow" : "raster";
  commands_.label(name + ".setup");
  commands_.barrier();
  commands_.fill(cleared_, 0, counter_bytes + tile_count(p) * glsl::tile_words * 4);
  commands_.barrier();
  const std::size_t clusters = p.world.cluster_count;
  kernels_.run(cull_kernel(mode), p, mode.views ? cluster_and_run_count(kernels_, clusters, p.view_count) : clusters);
  commands_.barrier();
  const std::size_t most_visible = mode.views ? p.visible_capacity : clusters;
  const std::size_t setup_groups = kernels_.software() ? std::min(most_visible / 16 + 1, software_setup_groups)
                                                       : std::min(most_visible, gpu_setup_groups);
  kernels_.run(setup_kernel(features, mode), p, clusters > 0 ? setup_groups * kernels_.group_items() : 0);
  // A wait costs a GPU more than idle groups do. The software device looks first, and may never compile the clipper.
  if (kernels_.software()) {
    read_counters();
    if (grow_queues()) return false;
  }
  commands_.barrier();
  kernels_.run(clip_kernel(features, mode), p,
               kernels_.software() ? counts_[glsl::counter_clipped] : p.clipped_capacity);
  commands_.barrier();

  commands_.label(name + ".bin");
  kernels_.run(bin_kernel(mode), p, p.row_capacity);
  const bool may_order = kernels_.software() && p.layered != 0 && mode.listed != RasterMode::Listed::none;
  if (may_order && !order_layers(p)) return false;
  commands_.barrier();
  commands_.label(name + ".tiles");
  kernels_.run(tile_kernel(features, mode), p, block_order_count(p.window) * std::max(p.view_count, 1U));
  read_counters();
  if (may_order) layered_slots_ = counts_[glsl::counter_fragment_slots];
  const bool queues_grew = grow_queues();
  const bool links_grew = grow(links_, counts_[glsl::counter_links]);
  const bool fragments_grew = grow(keys_, counts_[glsl::counter_fragment_slots]);
  grow(places_, keys_.capacity());
  return !queues_grew && !links_grew && !fragments_grew;
}

void Rasteriser::run(const DeviceScene& scene, const glsl::RasterParameters& request, const RasterMode& mode) {
  forget();
  reserve(scene, request, mode.samples);
  try {
    while (!attempt(parameters(request), scene.features(), mode)) ++totals_["list_overflows"];
  } catch (...) {
    small_keys_ = spans_ = {};  // They may not be zero where they should.
    throw;
  }
}

void Rasteriser::draw_depths(const DeviceScene& scene, const DepthViews& views) {
  constexpr RasterMode mode = depth_mode;
  const glsl::Window window{.size = glm::ivec2(views.size)};
  if (!views.views.empty()) kernels_.prepare(kernels_for(scene.features(), mode));
  // A GPU has memory to spare and no time to wait.
  const std::size_t at_once = std::size_t{max_window_pixels} * (kernels_.software() ? 1 : 4) / area(window.size);
  for (const std::span<const glsl::View> batch : views.views | std::views::chunk(at_once)) {
    run(scene,
        {.world = scene.world(),
         .camera = {.near_plane = {0, 0, -1, 1}, .far_plane = {0, 0, 1, 0}, .half_size = glm::vec2(window.size) / 2.0F},
         .window = window,
         .views = commands_.stage(std::as_bytes(batch)),
         .boxes = views.boxes,
         .depths = views.depths,
         .view_count = static_cast<std::uint32_t>(batch.size()),
         .solid = mode.solid,
         .cutout = mode.cutout,
         .two_sided = mode.two_sided,
         .tile_counts = tile_counts(window)},
        mode);
    totals_["shadow_triangles"] += counts_[glsl::counter_triangles];
  }
}

Visibility Rasteriser::rasterise(const DeviceScene& scene, const glsl::Camera& camera, const glsl::Window& window,
                                 const RasterMode& mode) {
  // Modes that differ only in kinds of surface that the scene lacks share one result.
  const std::uint32_t present = scene.features().instance_flags;
  const glsl::RasterParameters request{.world = scene.world(),
                                       .camera = camera,
                                       .window = window,
                                       .solid = mode.solid & present,
                                       .layered = mode.layered & present,
                                       .cutout = mode.cutout & present,
                                       .two_sided = mode.two_sided,
                                       .tile_counts = tile_counts(window)};
  const Hash identity = hash_of(std::as_bytes(std::span(&request, 1)))
                            .then(formatted("{} {}", mode.samples, std::to_underlying(mode.listed)));
  if (identity == last_request_) return last_result_;
  run(scene, request, mode);
  totals_["clusters"] += scene.world().cluster_count;
  totals_["clusters_culled"] += scene.world().cluster_count - counts_[glsl::counter_clusters];
  totals_["triangles_submitted"] += scene.triangle_count();
  totals_["triangles_clipped"] += counts_[glsl::counter_clipped];
  totals_["triangles_rasterised"] += counts_[glsl::counter_triangles];
  last_request_ = identity;
  last_result_ = {parameters(request).fragments, counts_[glsl::counter_covered_pixels],
                  counts_[glsl::counter_fragments], last_result_.serial + 1};
  last_result_.fragments.count = counts_[glsl::counter_fragment_slots];
  return last_result_;
}

}  // namespace tripod::render
