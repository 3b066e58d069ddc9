#include "render/shade/surroundings.hpp"

#include "scene/lighting/brdf_table.hpp"

namespace tripod::render {
namespace {

std::uint64_t map_at(std::uint32_t offset, std::uint32_t side) { return std::uint64_t{side} << 32 | offset; }

}  // namespace

std::uint64_t Surroundings::brdf_table() {
  if (!brdf_table_.handle) brdf_table_ = commands_.upload(scene::brdf_table());
  return brdf_table_.address;
}

glsl::Environment Surroundings::environment(const Look& look) {
  if (painted_) return *painted_;
  const scene::Environment& source = look.environment;
  // No environment reads as maps of no size, scaled by nothing; any memory will do for those.
  if (source.texels.empty()) return {.texels = brdf_table()};
  if (source.texels.data() != loaded_.data()) {
    loaded_texels_ = commands_.upload(source.texels);
    loaded_ = source.texels;
  }
  glsl::Environment environment{.texels = loaded_texels_.address,
                                .scale = source.scale,
                                .last_pair = static_cast<std::uint32_t>(source.texels.size() / 4 - 2)};
  for (int i = 0; i < scene::environment_map_count; ++i) {
    const scene::EnvironmentMap map = scene::environment_map(source.size, i);
    environment.maps[i] = map_at(map.offset, map.side);
  }
  return environment;
}

void Surroundings::paint(const glsl::Image& panorama) {
  // Map 1's lobe is finer than a texel of map 0, and the sheen's is about as wide as the diffuse one: 0 shares a map.
  constexpr std::array<std::uint32_t, scene::environment_map_count> sides{128, 0, 48, 24, 16, 16, 16, 16, 0, 0};
  glsl::Environment environment{.scale = 1};
  std::uint32_t texels = 0;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    environment.maps[i] = sides[i] > 0 ? map_at(texels, sides[i]) : environment.maps[i - 1];
    texels += sides[i] > 0 ? (sides[i] + 2) * (sides[i] + 2) : 0;
  }
  commands_.reserve(painted_texels_, std::size_t{4} * texels);
  environment.texels = painted_texels_.address;
  environment.last_pair = texels - 2;
  commands_.barrier();
  kernels_.run({"shade/paint.comp"}, glsl::PaintParameters{environment, panorama, texels}, texels);
  commands_.barrier();
  painted_ = environment;
}

}  // namespace tripod::render
