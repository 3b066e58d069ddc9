#include "bake/encode.hpp"

#include <glm/packing.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "scene/lighting/rgb9e5.hpp"

namespace tripod::bake {
namespace {

using scene::BakedLight;

/// A power of two that brings the brightest texel just within RGB9E5.
float scale_for(std::span<const TexelLight> lights) {
  float most = 1e-20F;
  for (const TexelLight& light : lights) {
    if (!std::isfinite(brightness(light.whole.color))) fail("the light overflows; lower the strongest intensities");
    most = std::max(most, greatest(light.whole.color));
  }
  return std::ldexp(1.0F, std::ilogb(most) - 14);
}

BakedLight::Texel encode(const TexelLight& light, float scale) {
  const auto rgb9e5 = [&](vec3 color) {
    return scene::pack_rgb9e5({color.x / scale, color.y / scale, color.z / scale});
  };
  const vec3 tilt = light.whole.gradient / std::max(brightness(light.whole.color), 1e-30F) * BakedLight::tilt_steps;
  return {.irradiance = rgb9e5(light.whole.color),
          .nearby = rgb9e5(light.nearby),
          .lamps = glm::packUnorm4x8(light.unblocked),
          .tilt = glm::packSnorm4x8(vec4(tilt / 127.0F, 0)) | glm::packUnorm4x8({0, 0, 0, light.open})};
}

/// The mean of the nearest ring of the tile's texels, out to the second, that has any light.
TexelLight dilated(const Tile& tile, std::span<const TexelLight* const> grid, int width, glm::ivec2 place) {
  for (int reach = 0; reach <= 2; ++reach) {
    const glm::ivec2 low = glm::max(place - reach, tile.origin),
                     high = glm::min(place + reach, tile.origin + tile.size - 1);
    TexelLight sum, mean;
    float count = 0;
    for (int y = low.y; y <= high.y; ++y) {
      for (const TexelLight* light : grid.subspan(y * width + low.x, high.x - low.x + 1)) {
        if (!light) continue;
        sum.add(*light, 1);
        ++count;
      }
    }
    if (count == 0) continue;
    mean.add(sum, 1 / count);
    return mean;
  }
  return {};
}

}  // namespace

TexelLight::TexelLight(const Gathered& gathered)
    : whole(gathered.from_lamps),
      nearby(gathered.estimates[from_emitters].color + gathered.estimates[reflected].color),
      unblocked(gathered.unblocked),
      open(gathered.open) {
  for (const Irradiance& estimate : gathered.estimates) whole.add(estimate, 1);
}

void TexelLight::add(const TexelLight& other, float weight) {
  whole.add(other.whole, weight);
  nearby += other.nearby * weight;
  unblocked += other.unblocked * weight;
  open += other.open * weight;
}

void encode_texels(const Atlas& atlas, std::span<const Site> sites, std::span<const TexelLight> lights,
                   BakedLight& baked) {
  const int width = atlas.size.x;
  std::vector<const TexelLight*> grid(width * atlas.size.y);
  for (std::size_t i = 0; i < sites.size(); ++i) grid[sites[i].place.y * width + sites[i].place.x] = &lights[i];
  baked.size = atlas.size;
  baked.scale = scale_for(lights);
  std::vector<BakedLight::Texel> texels(grid.size());
  parallel_for(atlas.tiles.size(), [&](std::size_t index) {
    const Tile& tile = atlas.tiles[index];
    for (int i = 0; i < tile.size.x * tile.size.y; ++i) {
      const glm::ivec2 place = tile.origin + glm::ivec2(i % tile.size.x, i / tile.size.x);
      texels[place.y * width + place.x] = encode(dilated(tile, grid, width, place), baked.scale);
    }
  });
  baked.texels = Blob(std::move(texels));
}

void encode_patches(const Atlas& atlas, const Surfaces& surfaces, BakedLight& baked) {
  std::vector<BakedLight::Corner> corners;
  std::map<std::pair<const Part*, bool>, std::size_t> first_triangles;
  for (const Tile& tile : atlas.tiles) first_triangles[{&surfaces.part_of(tile.chart->triangles.front()), tile.back}];
  for (auto& [side, first] : first_triangles) {
    const auto& [part, back] = side;
    first = corners.size() / 3;
    baked.patches.emplace_back(part->node, part->primitive, part->copy, back, first, part->triangle_count());
    corners.resize(3 * (first + part->triangle_count()));
  }
  for (const Tile& tile : atlas.tiles) {
    const Part& part = surfaces.part_of(tile.chart->triangles.front());
    const std::size_t first = first_triangles.at({&part, tile.back});
    for (std::size_t i = 0; i < 3 * tile.chart->flats.size(); ++i) {
      const glm::u16vec2 steps = tile.placed(i / 3)[i % 3] * float{BakedLight::corner_steps} + 0.5F;
      corners[3 * (first + tile.chart->triangles[i / 3] - part.first_triangle) + i % 3] = {steps.x, steps.y};
    }
  }
  baked.corners = Blob(std::move(corners));
}

}  // namespace tripod::bake
