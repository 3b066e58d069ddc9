#pragma once

#include <string>

#include "base/blob.hpp"

namespace tripod::scene::gltf {

/// In lower case; empty for a relative reference or a path, even one with a drive letter.
std::string scheme_of(std::string_view uri);

/// A '%' without two hexadecimal digits after it stands for itself.
std::string percent_decode(std::string_view text);

/// The content of a `data:` URI (RFC 2397).
Blob decode_data_uri(std::string_view uri);

}  // namespace tripod::scene::gltf
