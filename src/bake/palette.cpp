#include "bake/palette.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "image/codec.hpp"
#include "image/mip_chain.hpp"

namespace tripod::bake {
namespace {

using scene::Slot;

constexpr int color_side = 128, alpha_side = 512;

vec2 transformed(vec2 uv, const scene::Texture& texture) {
  uv *= texture.scale;
  if (texture.rotation == 0) return uv + texture.offset;
  const vec2 turn(portable::cos(texture.rotation), portable::sin(texture.rotation));
  return vec2(turn.x, -turn.y) * uv.x + vec2(turn.y, turn.x) * uv.y + texture.offset;
}

int wrapped(float coordinate, scene::Wrap wrap, int size) {
  if (wrap == scene::Wrap::repeat) coordinate -= std::floor(coordinate);
  if (wrap == scene::Wrap::mirror) coordinate = 1 - std::abs(coordinate - 2 * std::floor(coordinate / 2) - 1);
  return coordinate > 0 ? static_cast<int>(std::min<float>(coordinate * size, size - 1)) : 0;
}

}  // namespace

Palette::Palette(const scene::Scene& scene, const Surfaces& surfaces)
    : materials_(scene.materials), surfaces_(surfaces), pictures_(scene.images.size()) {
  for (int code = 0; code < 256; ++code) linear_[code] = portable::srgb_to_linear(code / 255.0);
  std::vector<bool> used(pictures_.size());
  for (const Part& part : surfaces.parts()) {
    for (const Slot slot : baked_slots) {
      if (const int image = materials_[part.material].texture(slot).image; image >= 0) used[image] = true;
    }
  }
  parallel_for(pictures_.size(), [&](std::size_t i) {
    if (used[i]) pictures_[i] = with_context(scene.images[i].origin, [&] { return decode(scene.images[i]); });
  });
}

Palette::Picture Palette::decode(const scene::ImageSource& source) {
  const image::ImageInfo info = image::inspect(source.bytes);
  std::vector<std::uint32_t> chain(image::mip_chain_texels(info.width, info.height));
  image::decode_rgba8(source.bytes,
                      std::as_writable_bytes(std::span(chain).first(std::size_t{info.width} * info.height)));
  image::build_mips(chain, info.width, info.height, true);
  const auto level_within = [&](int side) {
    glm::ivec2 size(info.width, info.height);
    auto first = chain.begin();
    for (; size.x > side || size.y > side; size = glm::max(size / 2, 1)) first += size.x * size.y;
    return Level{size, {first, first + size.x * size.y}};
  };
  return {level_within(color_side), level_within(alpha_side)};
}

std::uint32_t Palette::texel(const scene::Texture& texture, Level Picture::* level, Spot spot) const {
  if (texture.image < 0) return ~0U;
  const auto& sets = surfaces_.part_of(spot.triangle).geometry->uv_sets;
  const bool has_set = std::cmp_less(texture.uv_set, sets.size());
  const vec2 uv = transformed(has_set ? surfaces_.attribute_at(sets[texture.uv_set], spot) : vec2(0), texture);
  const auto& [size, texels] = pictures_[texture.image].*level;
  return texels[wrapped(uv.y, texture.sampler.wrap_v, size.y) * size.x + wrapped(uv.x, texture.sampler.wrap_u, size.x)];
}

vec3 Palette::color(const scene::Texture& texture, Spot spot) const {
  const std::uint32_t bytes = texel(texture, &Picture::color, spot);
  return {linear_[bytes & 255], linear_[bytes >> 8 & 255], linear_[bytes >> 16 & 255]};
}

vec4 Palette::vertex_color(Spot spot) const {
  const std::vector<vec4>& colors = surfaces_.part_of(spot.triangle).geometry->colors;
  return colors.empty() ? vec4(1) : glm::max(surfaces_.attribute_at(colors, spot), 0.0F);
}

vec3 Palette::base_color(Spot spot) const {
  const scene::Material& material = material_of(spot.triangle);
  return vec3(material.base_color * vertex_color(spot)) * color(material.texture(Slot::base_color), spot);
}

vec3 Palette::albedo(Spot spot) const {
  return material_of(spot.triangle).unlit ? vec3(0) : glm::clamp(base_color(spot), 0.0F, 1.0F);
}

vec3 Palette::glow_of(const scene::Material& material) {
  return glm::max(material.unlit ? vec3(material.base_color) : material.emissive * material.emissive_strength, 0.0F);
}

vec3 Palette::emission(Spot spot) const {
  const scene::Material& material = material_of(spot.triangle);
  const vec3 glow = glow_of(material);
  if (glow == vec3(0)) return glow;
  return material.unlit ? base_color(spot) : glow * color(material.texture(Slot::emissive), spot);
}

float Palette::opacity(Spot spot) const {
  const scene::Material& material = material_of(spot.triangle);
  const float kept = 1 - material.transmission;
  if (material.alpha_mode == scene::AlphaMode::opaque) return kept;
  const float alpha = material.base_color.a * vertex_color(spot).a *
                      static_cast<float>(texel(material.texture(Slot::base_color), &Picture::alpha, spot) >> 24) / 255;
  if (material.alpha_mode == scene::AlphaMode::blend) return kept * std::min(alpha, 1.0F);
  return alpha < material.alpha_cutoff ? 0 : kept;
}

}  // namespace tripod::bake
