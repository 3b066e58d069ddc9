#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tripod {

/// Options by their command-line names, without dashes, and with values as they would be typed: {"size", "512x512"}.
/// A switch takes "true" or "false".
using Options = std::vector<std::pair<std::string, std::string>>;

/// What to render. From weakest to strongest, an option comes from: its default, a scene script, `options`, its
/// TRIPOD_* environment variable, `flags`.
struct Request {
  std::filesystem::path scene;  ///< A .gltf, .glb or .lua file.
  Options options;              ///< The embedding code's.
  Options flags;                ///< The operator's.
};

struct OptionInfo {
  std::string_view name;
  std::string_view group;
  std::string_view value;  ///< The form of its value, such as "WxH"; empty for a switch.
  std::string_view default_value;
  std::string_view help;
  bool repeats = false;  ///< Values add up, instead of the strongest winning.
};

/// Every option that a request takes.
std::span<const OptionInfo> request_options();

}  // namespace tripod
