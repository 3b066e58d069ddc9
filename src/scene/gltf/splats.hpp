#pragma once

#include <functional>

#include "scene/gltf/notes.hpp"

namespace tripod::scene::gltf {

/// The primitive's KHR_gaussian_splatting object; absent if it has none.
inline Json splat_extension(Json primitive) { return primitive.extension("KHR_gaussian_splatting"); }

/// Gives the finite values of one of the primitive's attributes, which has that many for each vertex.
using ReadAttribute = std::function<std::vector<float>(std::string_view name, std::size_t width)>;

/// Turns a geometry of points into splats.
void read_splats(Json primitive, const ReadAttribute& read, Geometry& geometry, std::vector<Fallback>& fallbacks);

}  // namespace tripod::scene::gltf
