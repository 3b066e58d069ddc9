#include "scene/splats.hpp"

#include <ranges>

namespace tripod::scene {
namespace {

constexpr std::size_t most_samples = 1 << 14;
constexpr float least_opacity = 1 / 255.0F;
constexpr float outline_deviations = 3;

struct Sample {
  glm::dvec3 position;
  glm::dmat3 axes;

  double size() const { return std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])}); }
};

/// One from each run of splats, at a place that varies so that a cloud stored in rows is not sampled along a line.
std::vector<Sample> visible_samples(const Geometry& cloud) {
  const std::size_t count = cloud.positions.size(), run = count / most_samples + 1;
  std::vector<Sample> samples;
  for (std::size_t first = 0; first < count; first += run) {
    const std::size_t i = std::min(first + (first * 0x9e3779b97f4a7c15 >> 40) % run, count - 1);
    if (cloud.colors[i].a >= least_opacity) samples.push_back({cloud.positions[i], cloud.splat_axes[i]});
  }
  return samples;
}

/// Ranks are rounded away from the median, so a handful of samples has no outliers.
double quantile(const std::vector<Sample>& samples, double share, const auto& measure) {
  auto values = samples | std::views::transform(measure) | std::ranges::to<std::vector>();
  const double rank = share * static_cast<double>(values.size() - 1);
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share < 0.5 ? std::floor(rank) : std::ceil(rank));
  std::ranges::nth_element(values, nth);
  return *nth;
}

double coordinate_quantile(const std::vector<Sample>& samples, double share, int axis) {
  return quantile(samples, share, [&](const Sample& sample) { return sample.position[axis]; });
}

/// First the backdrop, which is both far and coarse; then what lies well outside the ball that holds nine in ten of the
/// rest; then stragglers along each axis.
void drop_floaters(std::vector<Sample>& samples) {
  glm::dvec3 middle;
  for (int axis = 0; axis < 3; ++axis) middle[axis] = coordinate_quantile(samples, 0.5, axis);
  const auto distance = [&](const Sample& sample) { return glm::distance(sample.position, middle); };
  const double far = 3 * quantile(samples, 0.5, distance), coarse = 3 * quantile(samples, 0.5, &Sample::size);
  std::erase_if(samples, [&](const Sample& sample) { return distance(sample) > far && sample.size() > coarse; });
  const double reach = 2 * quantile(samples, 0.9, distance);
  std::erase_if(samples, [&](const Sample& sample) { return distance(sample) > reach; });

  for (int axis = 0; axis < 3; ++axis) {
    const double low = coordinate_quantile(samples, 0.01, axis), high = coordinate_quantile(samples, 0.99, axis);
    const double margin = 0.15 * (high - low);
    std::erase_if(samples, [&](const Sample& sample) {
      return sample.position[axis] < low - margin || sample.position[axis] > high + margin;
    });
  }
}

std::shared_ptr<const Geometry> outline_of(const Geometry& cloud) {
  auto outline = std::make_shared<Geometry>(Topology::points);
  std::vector<Sample> samples = visible_samples(cloud);
  if (samples.empty()) return outline;
  drop_floaters(samples);
  const double usual_size = quantile(samples, 0.9, &Sample::size);
  for (const Sample& sample : samples) {
    const double reach = outline_deviations * (sample.size() > usual_size ? usual_size / sample.size() : 1);
    for (int axis = 0; axis < 3; ++axis) {
      for (const double side : {-reach, reach})
        outline->positions.emplace_back(sample.position + sample.axes[axis] * side);
    }
  }
  return outline;
}

}  // namespace

glm::mat3 splat_axes(const glm::dquat& rotation, const glm::vec3& deviations) {
  const glm::mat3 turn = glm::mat3_cast(glm::normalize(rotation));
  return {turn[0] * deviations.x, turn[1] * deviations.y, turn[2] * deviations.z};
}

SplatCounts count_splats(const Scene& scene) {
  std::vector<std::uint64_t> uses(scene.meshes.size());
  for (const int index : scene.order) {
    const Node& node = scene.nodes[index];
    if (node.mesh >= 0) uses[node.mesh] += node.instances ? node.instances->size() : 1;
  }
  SplatCounts counts;
  for (const auto& [mesh, copies] : std::views::zip(scene.meshes, uses)) {
    for (const Primitive& primitive : std::span(mesh.primitives).first(copies > 0 ? mesh.primitives.size() : 0)) {
      const Geometry& geometry = *primitive.geometry;
      counts.alone &= geometry.topology == Topology::splats;
      counts.splats += copies * geometry.splat_axes.size();
    }
  }
  return counts;
}

Scene with_splats_outlined(Scene scene) {
  std::map<std::shared_ptr<const Geometry>, std::shared_ptr<const Geometry>> outlines;
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.geometry->topology != Topology::splats) continue;
      auto& outline = outlines[primitive.geometry];
      if (!outline) outline = outline_of(*primitive.geometry);
      primitive.geometry = outline;
    }
  }
  return scene;
}

}  // namespace tripod::scene
