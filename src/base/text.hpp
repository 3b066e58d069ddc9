#pragma once

#include <algorithm>
#include <string_view>

namespace tripod {

/// Without the white space at either end.
inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(space)));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

}  // namespace tripod
