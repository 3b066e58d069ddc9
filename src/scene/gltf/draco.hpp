#pragma once

#include <map>

#include "scene/gltf/accessor.hpp"

namespace tripod::scene::gltf {

struct DracoMesh {
  std::optional<std::vector<std::uint32_t>> triangles;  ///< Nothing for a point cloud.
  std::map<std::string_view, Accessor> attributes;
};

/// Decodes a primitive's KHR_draco_mesh_compression.
DracoMesh decode_draco(Json primitive, Json extension, const Accessors& accessors);

}  // namespace tripod::scene::gltf
