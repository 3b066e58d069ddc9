#pragma once

#include "render/raster/rasteriser.hpp"
#include "render/shade/surroundings.hpp"

namespace tripod::render {

class Shadows;

/// Where a drawing goes.
struct Destination {
  glsl::Image image{};
  bool finished = false;  ///< As the finished picture, not as premultiplied light.
};

/// Draws a scene's colour: rasterises it, shades the fragments and composites them.
class Shading {
 public:
  /// `nan_pixels` is the address of the word that counts them.
  Shading(Kernels& kernels, Rasteriser& rasteriser, Counters& counters, std::uint64_t nan_pixels);
  ~Shading();

  /// The large kernels that draw() will need, roughly the largest first.
  static std::vector<KernelSource> kernels_for(const Features& features, const Look& look);
  /// The one that then makes a picture for eyes, if no pass comes between.
  static KernelSource picture_kernel(const Look& look);

  /// The opaque surfaces alone, and the sky.
  void draw_solids(const DeviceScene& scene, const Shot& shot, const glsl::Image& target);

  /// Everything. `solids` is what draw_solids() gave and passes then changed, if any did. Returns the pixels covered.
  std::uint64_t draw(const DeviceScene& scene, const Shot& shot, std::span<const Destination> destinations,
                     const std::optional<glsl::Image>& solids = {});

  /// Finishes light that was drawn earlier.
  void finish(const Look& look, const glsl::Image& light, const glsl::Image& target);

  Surroundings& surroundings() { return surroundings_; }
  Shadows& shadows() { return *shadows_; }

 private:
  struct Resolve {
    Destination to;
    bool solids_only = false;
    std::optional<glsl::Image> solids;
  };

  static KernelSource resolve_kernel(const Look& look, const Resolve& resolve);
  glsl::Finish finish_of(const Look& look) const;
  void shade(const DeviceScene& scene, const Shot& shot, glsl::ShadeParameters parameters);
  glsl::ShadeParameters shade_window(const DeviceScene& scene, const Shot& shot, const glsl::Window& window);
  void resolve(const glsl::ShadeParameters& shaded, const Look& look, const Resolve& resolve);
  std::vector<glsl::Image> draw_backdrop(const DeviceScene& scene, const Shot& shot,
                                         const std::optional<glsl::Image>& solids);

  Kernels& kernels_;
  gpu::Commands& commands_;
  Rasteriser& rasteriser_;
  Counters& counters_;
  std::uint64_t nan_pixels_;
  Surroundings surroundings_{kernels_};
  gpu::Buffer values_, backdrop_;
  std::unique_ptr<Shadows> shadows_;
  std::uint64_t darkness_ = 0;  ///< Of the ground, in the window that was last shaded.
  std::uint64_t shaded_serial_ = 0;
  std::uint32_t covered_pixels_ = 0;
};

}  // namespace tripod::render
