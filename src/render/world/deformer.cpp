#include "render/world/deformer.hpp"

#include <algorithm>

namespace tripod::render {

void Deformer::add(const PackedGeometry::Entry& rest, std::span<const float> weights, std::uint64_t joints) {
  std::vector<glsl::Morph> active;
  for (std::size_t i = 0; i < std::min(weights.size(), rest.morphs.size()); ++i) {
    if (weights[i] != 0) active.emplace_back(rest.morphs[i]).weight = weights[i];
  }
  jobs_.push_back({.parameters = {.rest = rest.geometry,
                                  .posed = rest.geometry,
                                  .morphs = kernels_.commands().stage(active),
                                  .joints = joints,
                                  .influences = rest.influences,
                                  .morph_count = static_cast<std::uint32_t>(active.size()),
                                  .influences_per_vertex = joints ? rest.source->influences_per_vertex : 0},
                   .morphs_uvs = std::ranges::any_of(rest.morphs, &glsl::Morph::uvs),
                   .morphs_colors = std::ranges::any_of(rest.morphs, &glsl::Morph::colors)});
}

void Deformer::run(std::vector<glsl::Geometry>& geometries) {
  if (jobs_.empty()) return;
  const auto lay_out = [&](std::uint64_t start) {
    std::uint64_t end = start;
    for (auto& [parameters, morphs_uvs, morphs_colors] : jobs_) {
      glsl::Geometry& posed = parameters.posed;
      const auto take = [&](std::size_t each) {
        return std::exchange(end, end + (each * posed.vertex_count + 15) / 16 * 16);
      };
      posed.vertices = take(16);
      if (parameters.rest.tangents) posed.tangents = take(4);
      if (morphs_uvs) posed.uvs = take(std::size_t{8} * posed.uv_sets);
      if (morphs_colors) posed.colors = take(8);
    }
    return end - start;
  };
  const std::size_t size = lay_out(0);
  std::swap(current_, previous_);
  kernels_.commands().reserve(current_, size);
  lay_out(current_.address);
  const std::uint64_t previous = std::exchange(previous_size_, size) == size ? previous_.address : current_.address;

  kernels_.commands().label("scene.deform");
  for (Job& job : std::exchange(jobs_, {})) {
    glsl::Geometry& posed = job.parameters.posed;
    posed.previous_vertices = previous + (posed.vertices - current_.address);
    posed.cluster_bounds = 0;
    kernels_.run({"world/deform.comp"}, job.parameters, posed.vertex_count);
    geometries.push_back(posed);
  }
  kernels_.commands().barrier();
}

}  // namespace tripod::render
