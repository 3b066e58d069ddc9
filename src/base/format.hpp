#pragma once

#include <format>
#include <string>

namespace tripod {

std::string format_text(std::string_view format, std::format_args args);

/// std::format, without compiling the whole formatter into every file that calls it, which takes seconds each.
template <class... Args>
std::string formatted(std::format_string<Args...> format, Args&&... args) {
  return format_text(format.get(), std::make_format_args(args...));
}

}  // namespace tripod
