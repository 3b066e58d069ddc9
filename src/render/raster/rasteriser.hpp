#pragma once

#include "base/hash.hpp"
#include "render/shot.hpp"
#include "render/world/device_scene.hpp"

namespace tripod::render {

/// Which instances are drawn, and how: each field is a set of instance flags.
struct RasterMode {
  std::uint32_t solid = 0;    ///< Only the nearest is kept at each sample.
  std::uint32_t layered = 0;  ///< Every fragment in front of the solids is kept.
  std::uint32_t cutout = 0;   ///< Alpha is tested.
  std::uint32_t two_sided = glsl::instance_double_sided;
  int samples = 1;
  /// Which layers are listed. With `front`, only those within `front_tolerance` of the nearest that has no holes are
  /// sure to be. With `none`, a span only gives their number; that needs a mode without solids or cutouts.
  enum class Listed { all, front, none } listed = Listed::all;
  bool views = false;  ///< For draw_depths().
};

/// How the scene's colour is drawn.
constexpr RasterMode color_mode(int samples) {
  return {.solid = glsl::instance_opaque | glsl::instance_masked,
          .layered = glsl::instance_transparent,
          .cutout = glsl::instance_masked | glsl::instance_masked_layer,
          .samples = samples};
}

/// How DepthViews are drawn.
constexpr RasterMode depth_mode{
    .solid = ~0U, .cutout = glsl::instance_masked | glsl::instance_transparent, .two_sided = ~0U, .views = true};

struct Visibility {
  glsl::Fragments fragments{};
  std::uint32_t covered_pixels = 0;
  std::uint32_t fragment_count = 0;
  std::uint64_t serial = 0;  ///< Differs between any two results.
};

/// Many small square pictures of a scene, which hold the nearest depth key of any surface, whichever way it faces.
struct DepthViews {
  std::span<const glsl::View> views;
  int size = 0;              ///< A multiple of glsl::block_size.
  std::uint64_t boxes = 0;   ///< The address of a glsl::ClusterBox for each cluster.
  std::uint64_t depths = 0;  ///< The address of the pictures.
};

/// The items of a kernel that uses FOR_EACH_CLUSTER_AND_RUN.
std::size_t cluster_and_run_count(const Kernels& kernels, std::size_t clusters, std::size_t views);

inline std::size_t area(const glm::ivec2& size) { return std::size_t{1} * size.x * size.y; }

/// What a kernel that turns fragments into surfaces needs defined.
inline Defines surface_defines(const Features& features, int samples) {
  return {{"SAMPLES", samples},          {"EXPANDED", features.expanded},
          {"UV_SETS", features.uv_sets}, {"SCATTERED", features.scattered},
          {"BAKED", features.baked},     {"EXTENDED_TEXTURES", features.extended_textures}};
}

/// Cuts a picture into windows small enough for the fixed-point arithmetic, and for bounded memory.
std::vector<glsl::Window> windows_of(const glm::ivec2& size);

/// The items of a kernel that visits the window's pixels block by block.
std::size_t block_order_count(const glsl::Window& window);

/// Turns a scene into the list of fragments that a window sees: cull, set up, clip, bin, then resolve each tile.
class Rasteriser {
 public:
  Rasteriser(Kernels& kernels, Counters& counters);

  /// Waits for the device, since a list that overflowed must grow before anything reads it. The result holds until
  /// the next call; asking for the same again costs nothing until forget() is called.
  Visibility rasterise(const DeviceScene& scene, const glsl::Camera& camera, const glsl::Window& window,
                       const RasterMode& mode);
  void forget() { last_request_ = {}; }

  /// Draws hundreds of views for each wait. What a view holds does not depend on the others.
  void draw_depths(const DeviceScene& scene, const DepthViews& views);

  /// Those that rasterise() always runs.
  static std::vector<KernelSource> kernels_for(const Features& features, const RasterMode& mode);
  /// The one that it runs if a triangle crosses a clipping plane.
  static KernelSource clip_kernel(const Features& features, const RasterMode& mode);

 private:
  /// A work list that grows to what the device asked for.
  struct List {
    std::size_t item_size;
    gpu::Buffer buffer;
    std::uint32_t capacity() const { return buffer.size / item_size; }
  };

  bool grow(List& list, std::size_t needed);
  void reserve(const DeviceScene& scene, const glsl::RasterParameters& request, int samples);
  void run(const DeviceScene& scene, const glsl::RasterParameters& request, const RasterMode& mode);
  glsl::RasterParameters parameters(glsl::RasterParameters request) const;
  bool attempt(const glsl::RasterParameters& p, const Features& features, const RasterMode& mode);
  bool order_layers(const glsl::RasterParameters& p);
  void read_counters();
  /// Returns whether a list of clusters, triangles or rows was too short.
  bool grow_queues();

  Kernels& kernels_;
  gpu::Commands& commands_;
  Counters& totals_;
  gpu::Buffer cleared_;  ///< The counters and then the tiles, so that one fill clears both.
  gpu::Buffer spans_, occupied_, small_keys_;
  List visible_clusters_{8}, clipped_{8}, records_{std::size_t{8} * glsl::record_longs}, rows_{8}, links_{8}, keys_{8},
      places_{4};
  std::array<std::uint32_t, glsl::raster_counter_count> counts_{};  ///< As last read.
  std::size_t layered_slots_ = 0;  ///< Of the last attempt with layers. Deep ones overflow the first, so this is known.
  Hash last_request_;
  Visibility last_result_;
};

}  // namespace tripod::render
