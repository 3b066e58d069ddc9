// Run by the build, with TRIPOD_CACHE_DIR set to an empty folder. It compiles the kernels that scenes of core glTF
// need, for both kinds of device, and writes the table of cache entries that Tripod is then built with.
#include <cstdio>
#include <ranges>

#include "base/cache.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "render/shade/shading.hpp"
#include "scene/lighting/brdf_table.hpp"

namespace tripod::render {
namespace {

std::vector<KernelSource> common_kernels() {
  const std::array<std::uint32_t, 4> alpha_modes{0, glsl::instance_masked, glsl::instance_transparent,
                                                 glsl::instance_masked | glsl::instance_transparent};
  const Look plain, shadowed{.shadowed_lights = {0}};
  std::set<KernelSource> kernels{{"world/deform.comp"},
                                 Rasteriser::clip_kernel({}, color_mode(plain.samples)),
                                 Rasteriser::clip_kernel({}, depth_mode),
                                 Shading::picture_kernel(plain),
                                 Shading::picture_kernel({.background = Background::environment})};
  for (const auto [modes, uv_sets] : std::views::cartesian_product(alpha_modes, std::array{1, 2})) {
    Features features{.uv_sets = uv_sets, .instance_flags = glsl::instance_opaque | modes};
    kernels.insert_range(Shading::kernels_for(features, plain));
    features.lights = true;
    kernels.insert_range(Shading::kernels_for(features, plain));
    kernels.insert_range(Shading::kernels_for(features, shadowed));
  }
  return {kernels.begin(), kernels.end()};
}

void fill_cache() {
  std::vector<std::string> passed_over;
  gpu::Device device(gpu::choose_adapter("software", {}, passed_over));
  const std::vector<KernelSource> kernels = common_kernels();
  parallel_for(kernels.size(), [&](std::size_t i) {
    Kernels::spirv_of(kernels[i], false);
    device.create_pipeline(Kernels::spirv_of(kernels[i], true));
  });
  scene::brdf_table();
}

}  // namespace
}  // namespace tripod::render

int main(int count, char** words) try {
  if (count != 2) return 2;
  tripod::render::fill_cache();
  tripod::write_file(words[1], tripod::Cache::shared().pack());
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
