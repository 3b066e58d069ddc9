#include "bake/filter.hpp"

#include <algorithm>

namespace tripod::bake {
namespace {

/// In texels. It is also the side of a cell.
constexpr float widest = 5;
/// The standard error that is aimed for, relative to the irradiance.
constexpr float tolerance = 0.004F;
/// Of three cells in a row. Where small charts crowd, only so many are looked at.
constexpr std::ptrdiff_t most_candidates = 160;

std::uint64_t key_of(glm::ivec3 cell) {
  const glm::vec<3, std::uint64_t> bits = (cell + (1 << 20)) & ((1 << 21) - 1);
  return bits.z << 42 | bits.y << 21 | bits.x;
}

/// Wide enough to bring the noise down to what is allowed: a parabolic kernel of radius r divides a variance by about
/// 2.4 r^2. But where neighbours differ by much more than their noise there is detail, and it narrows to keep that.
float squared_radius_for(double noise, double spread, double allowed) {
  return std::min(noise / (2.4 * allowed * allowed), widest * widest * 3 * noise / std::max(spread, 3 * noise));
}

/// How far a site sees along its surface, in each of eight sectors.
class Horizon {
 public:
  Horizon(const Gathered& site, float reach, const Tracer& tracer) : frame_(frame_about(site.normal)) {
    constexpr float diagonal = 0.70710678F;
    vec2 along(1, 0);
    for (float& distance : distances_) {
      // The ray rises a little, to clear a surface that curves up.
      const std::optional<Hit> hit = tracer.nearest({site.position, frame_ * vec3(0.98F * along, 0.2F), reach});
      distance = hit ? hit->distance : endless;
      along = diagonal * vec2(along.x - along.y, along.x + along.y);
    }
  }

  bool sees(vec3 offset) const {
    const vec2 along = offset * frame_;
    const bool steep = std::abs(along.y) > std::abs(along.x);
    const int upper = along.x >= 0 ? steep : 3 - steep, sector = along.y >= 0 ? upper : 7 - upper;
    return glm::length(offset) < 0.9F * std::min(distances_[sector], distances_[(sector + 1) % 8]);
  }

 private:
  glm::mat3 frame_;
  std::array<float, 8> distances_{};
};

}  // namespace

NoiseFilter::NoiseFilter(std::span<const Gathered> sites, float texel_size, const Tracer& tracer)
    : sites_(sites), texel_size_(texel_size), tracer_(tracer) {
  grid_.reserve(sites.size());
  for (const Gathered& site : sites)
    grid_.emplace_back(key_of(cell_of(site.position)), site.position, site.normal, site.buried, grid_.size());
  std::ranges::sort(grid_, {}, [](const Entry& entry) { return std::pair(entry.cell, entry.site); });
}

glm::ivec3 NoiseFilter::cell_of(vec3 position) const { return glm::floor(position / (widest * texel_size_)); }

/// From 0 to 1: whether the other lies on the same smooth surface, and is as much in the open.
float NoiseFilter::likeness(const Gathered& site, const Entry& other) const {
  const vec3 offset = other.position - site.position;
  const float agreement = (glm::dot(site.normal, other.normal) - 0.7F) / 0.3F;
  // The two normals of an arc lean equally from its chord, and those of a step do not.
  const float step = std::abs(glm::dot(site.normal + other.normal, offset)) / 2;
  if (agreement <= 0 || step > 0.2F * (glm::length(offset) + texel_size_)) return 0;
  return agreement * agreement * (1 - 2 * std::abs(site.buried - other.buried));
}

/// The site itself is the first.
std::vector<NoiseFilter::Neighbour> NoiseFilter::neighbours_of(const Gathered& site) const {
  std::vector<Neighbour> neighbours{{&site, 0, 1}};
  neighbours.reserve(most_candidates);
  const Horizon horizon(site, widest * texel_size_, tracer_);
  const glm::ivec3 home = cell_of(site.position);
  for (int row = 0; row < 9; ++row) {
    const std::uint64_t key = key_of(home + glm::ivec3(-1, row % 3 - 1, row / 3 - 1));
    const auto first = std::ranges::lower_bound(grid_, key, {}, &Entry::cell);
    const std::ptrdiff_t count = std::ranges::upper_bound(first, grid_.end(), key + 2, {}, &Entry::cell) - first;
    for (std::ptrdiff_t i = 0; i < count; i += count / most_candidates + 1) {
      const vec3 texels = (first[i].position - site.position) / texel_size_;
      const Gathered* other = &sites_[first[i].site];
      if (glm::dot(texels, texels) >= widest * widest || other == &site) continue;
      const float alike = likeness(site, first[i]);
      if (alike > 0 && horizon.sees(first[i].position - site.position))
        neighbours.push_back({other, glm::dot(texels, texels), alike});
    }
  }
  return neighbours;
}

Gathered NoiseFilter::filtered(std::size_t index) const {
  Gathered result = sites_[index];
  if (result.variances == vec3(0) && result.open == 1) return result;
  const std::vector<Neighbour> neighbours = neighbours_of(sites_[index]);
  // Weighted sums, and then means, over the whole neighbourhood: of each kind.
  glm::dvec3 levels(0), squares(0), noises(0);
  double total = 0, open = 0;
  for (const auto& [site, squared_texels, likeness] : neighbours) {
    const double weight = likeness * (widest * widest - squared_texels);
    total += weight;
    open += site->open * weight;
    for (int kind = 0; kind < kind_count; ++kind) {
      const double level = brightness(site->estimates[kind].color);
      levels[kind] += level * weight;
      squares[kind] += level * level * weight;
      noises[kind] += site->variances[kind] * weight;
    }
  }
  result.open = open / total;
  levels /= total;
  const glm::dvec3 spreads = squares / total - levels * levels;
  const double allowed = tolerance * (levels.x + levels.y + levels.z + brightness(result.from_lamps.color));
  for (int kind = 0; kind < kind_count; ++kind) {
    if (noises[kind] == 0) continue;
    const float squared_radius = squared_radius_for(noises[kind] / total, spreads[kind], allowed);
    Irradiance sum;
    float weights = 0;
    for (const auto& [site, squared_texels, likeness] : neighbours) {
      const float weight = squared_texels == 0 ? likeness : likeness * (1 - squared_texels / squared_radius);
      if (weight <= 0) continue;
      sum.add(site->estimates[kind], weight);
      weights += weight;
    }
    result.estimates[kind] = {sum.color / weights, sum.gradient / weights};
  }
  return result;
}

}  // namespace tripod::bake
