#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tripod/input.hpp"

namespace tripod {

class Painter;
struct PainterDevice;

/// Options by their command-line names, without dashes, and with values as they would be typed: {"size", "512x512"}.
/// A switch takes "true" or "false".
using Options = std::vector<std::pair<std::string, std::string>>;

/// What to render. From weakest to strongest, an option comes from: its default, a scene script, `options`, its
/// TRIPOD_* environment variable, `flags`.
struct Request {
  std::filesystem::path scene;  ///< A .gltf, .glb or .lua file.
  Options options;              ///< The embedding code's.
  Options flags;                ///< The operator's.
  /// Steers the camera, unless a walk is given by a variable or a flag. It replaces any other walk.
  std::shared_ptr<InputSource> input;
  /// Makes what draws the frames, in place of a scene, once the device is open. See painter.hpp.
  std::function<std::unique_ptr<Painter>(const PainterDevice&)> painter;
};

struct OptionInfo {
  std::string_view name;
  std::string_view group;
  std::string_view value;  ///< The form of its value, such as "WxH"; empty for a switch.
  std::string_view default_value;
  std::string_view help;
  bool repeats = false;  ///< Values add up, instead of the strongest winning.
};

/// Every option that a request takes, but for those that only a window heeds.
std::span<const OptionInfo> request_options();

}  // namespace tripod
