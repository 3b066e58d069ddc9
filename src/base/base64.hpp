#pragma once

#include <string>

#include "base/blob.hpp"

namespace tripod {

/// RFC 4648, with padding.
void append_base64(std::string& text, Bytes bytes);

}  // namespace tripod
