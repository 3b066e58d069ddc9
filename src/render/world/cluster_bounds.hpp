#pragma once

#include <span>

#include "render/world/world.h"

namespace tripod::render {

/// Of up to glsl::cluster_triangles triangles, once `origin` has been taken from their positions.
glsl::ClusterBounds bounds_of_cluster(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices,
                                      const glm::vec3& origin);

}  // namespace tripod::render
