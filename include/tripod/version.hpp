#pragma once

#include <string_view>

namespace tripod {

/// MAJOR.MINOR.PATCH.
std::string_view version();

}  // namespace tripod
