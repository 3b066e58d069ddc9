#pragma once

#include <map>
#include <string>

namespace tripod::render {

using Defines = std::map<std::string, int>;

/// One variant of a kernel.
struct KernelSource {
  std::string file;  ///< Under src/render.
  Defines defines;
  std::string user_code;  ///< Follows the kernel, and sees only those of its names that are documented.
  auto operator<=>(const KernelSource&) const = default;
};

/// The whole text of a kernel, with each #include replaced by its file, once.
std::string assemble(const KernelSource& source);

}  // namespace tripod::render
