#pragma once

#include "scene/gltf/accessor.hpp"

namespace tripod::scene::gltf {

struct DecodedPrimitive {
  std::shared_ptr<const Geometry> geometry;  ///< Null when there is nothing to draw.
  std::vector<Fallback> fallbacks;
};

/// `tangent_uv_set` is the UV set to make tangents from if the file has none; -1 when none are needed.
DecodedPrimitive decode_primitive(Json primitive, int tangent_uv_set, const Accessors& accessors);

}  // namespace tripod::scene::gltf
