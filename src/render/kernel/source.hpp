#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

namespace tripod::render {

using Defines = std::map<std::string, int>;

/// One variant of a kernel.
struct KernelSource {
  std::string file;  ///< Under src/render.
  Defines defines;
  std::string user_code;  ///< Follows the kernel, and sees only those of its names that are documented.

  bool operator==(const KernelSource&) const = default;
  /// What is quickest to compare comes first.
  bool operator<(const KernelSource& other) const {
    if (user_code.size() != other.user_code.size()) return user_code.size() < other.user_code.size();
    return std::tie(file, defines, user_code) < std::tie(other.file, other.defines, other.user_code);
  }
};

/// The names and numbers in some GLSL.
std::set<std::string_view> words_of(std::string_view text);

/// Of a struct that a file under src/render declares.
std::set<std::string_view> fields_of(const std::string& file, std::string_view type);

/// The whole text of a kernel, with each #include replaced by its file, once.
std::string assemble(const KernelSource& source);

}  // namespace tripod::render
