#pragma once

#include <optional>

#include "base/blob.hpp"

namespace tripod::scene::gltf {

struct Container {
  std::string_view json;
  std::optional<Blob> binary;  ///< A .glb's BIN chunk.
};

/// Tells .glb from .gltf by the bytes. The result points into `file`.
Container open_container(const Blob& file);

}  // namespace tripod::scene::gltf
