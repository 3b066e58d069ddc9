#include "scene/lighting/environment.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/cache.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "scene/lighting/octahedral.hpp"
#include "scene/lighting/prefilter.hpp"
#include "scene/lighting/studio.hpp"

namespace tripod::scene {
namespace {

// Part of every cache key: raise it with any change to the texels, the studio's included.
constexpr std::string_view revision = "environment 5";

// A texel is at most about half the lobe's half-width, or as wide as the source's. The widest lobes would allow 32, but
// there the octahedron's folds show as faint lines on a white sphere.
std::uint32_t map_side(std::uint32_t size, int index) {
  const std::array sides{size, std::max(size / 2, 256U), 256U, 128U, 64U};
  return sides[std::min<std::size_t>(index, sides.size() - 1)];
}

std::uint32_t size_for(std::uint32_t width) { return std::bit_floor(std::clamp(width + width / 3, 256U, 2048U)); }

float scale_for(const Panorama& panorama) {
  float scale = 1;
  for (const float sample : panorama.samples()) {
    while (sample > scale * rgb9e5_max) scale *= 2;
  }
  return scale;
}

// The cached form: the texels, then the size and the scale.
Blob build(const ImageView& equirect) {
  if (equirect.shape.byte_size() == 0 || equirect.shape.byte_size() != equirect.data.size()) {
    fail("an environment needs a picture with pixels, and as many bytes as its shape says");
  }
  const std::uint32_t size = size_for(equirect.shape.width);
  const Prefilter filter(resample(equirect, size));
  const float scale = scale_for(filter.sharp());

  const EnvironmentMap last = environment_map(size, environment_map_count - 1);
  std::vector<std::uint32_t> words(last.offset + (last.side + 2) * (last.side + 2) + 2);
  const auto write = [&](int index, const Panorama& panorama) {
    const auto [offset, side] = environment_map(size, index);
    // Only map 1 is both smaller than the source and still as sharp.
    write_octahedral(panorama, {.side = side, .samples = index == 1 ? size / side : 1, .gain = 1 / scale},
                     std::span(words).subspan(offset, (side + 2) * (side + 2)));
  };

  constexpr int roughest = specular_map_count - 1;
  write(0, filter.sharp());
  for (int i = 1; i < roughest; ++i) write(i, filter.ggx(i * i * i / double{roughest * roughest * roughest}));
  const Panorama irradiance = filter.ggx(1);
  write(roughest, irradiance);
  write(irradiance_map, irradiance);
  write(sheen_map, filter.charlie(0.25));

  words[words.size() - 2] = size;
  words.back() = std::bit_cast<std::uint32_t>(scale);
  return Blob(std::move(words));
}

Environment unpack(const Blob& built) {
  std::array<std::uint32_t, 2> tail{};
  const std::size_t texel_bytes = built.size() - sizeof tail;
  std::memcpy(tail.data(), built.data() + texel_bytes, sizeof tail);
  return {.texels = built.slice(0, texel_bytes), .size = tail[0], .scale = std::bit_cast<float>(tail[1])};
}

}  // namespace

EnvironmentMap environment_map(std::uint32_t size, int index) {
  std::uint32_t offset = 0;
  for (int i = 0; i < index; ++i) offset += (map_side(size, i) + 2) * (map_side(size, i) + 2);
  return {.offset = offset, .side = map_side(size, index)};
}

Environment load_environment(std::string_view name) {
  if (name == "studio") return unpack(Cache::shared().get(hash_of(revision), [] { return build(studio()); }));
  const Blob file = read_file(name);
  return unpack(Cache::shared().get(hash_of(file).then(revision),
                                    [&] { return with_context(name, [&] { return build(decode_image(file)); }); }));
}

Environment make_environment(const ImageView& equirect) { return unpack(build(equirect)); }

}  // namespace tripod::scene
