#include "base/format.hpp"

std::string tripod::format_text(std::string_view format, std::format_args args) { return std::vformat(format, args); }
