#pragma once

#include <optional>
#include <set>

#include "tripod/image.hpp"

namespace tripod::image {

/// The format that the path's extension names, if any.
std::optional<ImageFormat> format_named_by(const std::filesystem::path& path);

/// The files with an image's extension at any depth under `folder`, relative to it.
std::set<std::filesystem::path> list_images(const std::filesystem::path& folder);

}  // namespace tripod::image
