#include "render/shadow/ground.hpp"

#include <algorithm>

namespace tripod::render {
namespace {

double size_of(const scene::Box& bounds) {
  const glm::dvec3 half = (bounds.max - bounds.min) / 2.0;
  return bounds.radius() > 0 ? std::max({half.x, half.y, half.z}) : 1;
}

glm::dvec3 foot_of(const scene::Box& bounds) {
  return {bounds.center().x, bounds.empty() ? 0 : bounds.min.y, bounds.center().z};
}

}  // namespace

glsl::GroundPlane ground_under(const scene::Box& bounds, const glm::dvec3& eye) {
  return {foot_of(bounds) - eye, static_cast<float>(size_of(bounds))};
}

void Ground::draw_sky_map(const DeviceScene& scene, const scene::Box& bounds) {
  constexpr std::size_t texels = std::size_t{glsl::sky_map_size} * glsl::sky_map_size;
  commands_.reserve(heights_, 2 * sizeof(float) * glsl::page_texels);
  commands_.reserve(rough_sky_map_, sizeof(float) * texels);
  commands_.reserve(sky_map_, sizeof(float) * texels);

  const double size = size_of(bounds);
  const glm::dvec3 extent = bounds.empty() ? glm::dvec3(0) : bounds.max - bounds.min;
  const glm::dvec2 half = glm::dvec2(extent.x, extent.z) / 2.0 + 0.02 * size, focal = 0.5 * glsl::page_size / half;
  const auto seen_from = [&](double side) {
    return view_from(foot_of(bounds),
                     {{focal.x, 0, 0, 0}, {0, 0, focal.y, 0}, {0, side / (8 * size), 0, 0.5}, {0, 0, 0, 1}});
  };
  std::array views{seen_from(1), seen_from(-1)};
  views[1].slot = 1;
  casters_.draw(scene, views, heights_.address);

  commands_.label("shadow.sky");
  kernels_.run({"shadow/sky_map.comp", {{"SMOOTH", 0}}},
               glsl::SkyMapParameters{heights_.address, rough_sky_map_.address, half / size}, texels);
  commands_.barrier();
  kernels_.run({"shadow/sky_map.comp", {{"SMOOTH", 1}}},
               glsl::SkyMapParameters{rough_sky_map_.address, sky_map_.address}, texels);
  commands_.barrier();
}

std::uint64_t Ground::shade(const DeviceScene& scene, const scene::Box& bounds, const glsl::ShadeParameters& lit,
                            const Receivers& receivers) {
  if (std::exchange(revision_, scene.revision()) != scene.revision()) draw_sky_map(scene, bounds);
  const std::size_t pixels = block_order_count(lit.window);
  commands_.label("shadow.ground");
  commands_.reserve(darkness_, sizeof(float) * pixels);
  const glsl::GroundParameters parameters{.shadows = lit.shadows,
                                          .window = lit.window,
                                          .fragments = lit.fragments,
                                          .ground = receivers.ground.value(),
                                          .environment = lit.environment,
                                          .lights = lit.lights,
                                          .sky_map = sky_map_.address,
                                          .darkness = darkness_.address,
                                          .light_count = lit.light_count};
  kernels_.run({"shadow/ground.comp", {{"SAMPLES", receivers.samples}}}, parameters, pixels);
  return darkness_.address;
}

}  // namespace tripod::render
