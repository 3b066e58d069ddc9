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
#include "tripod/mesh.hpp"

namespace tripod {

class Painter;
struct PainterDevice;

/// Options by their command-line names, without dashes, and with values as they would be typed: {"size", "512x512"}.
/// A switch takes "true" or "false".
using Options = std::vector<std::pair<std::string, std::string>>;

/// A glTF file or a mesh, added to a scene under a new node of that name.
struct Part {
  std::string name;
  std::filesystem::path file;  ///< Unless there is a mesh.
  std::optional<Mesh> mesh;
};

/// A change to one node. A transform given here outranks an animation's.
struct Move {
  std::string node;                                 ///< A name or an index.
  std::optional<std::array<double, 16>> transform;  ///< Within its parent, row by row.
  std::optional<bool> visible;                      ///< Of all under it, too.
};

/// What to render. From weakest to strongest, an option comes from: its default, a scene script, `options`, its
/// TRIPOD_* environment variable, `flags`.
struct Request {
  std::filesystem::path scene;  ///< A .gltf, .glb, .ply or .lua file.
  Options options;              ///< The embedding code's.
  Options flags;                ///< The operator's.
  /// Steers the camera, unless a walk is given by a variable or a flag. It replaces any other walk.
  std::shared_ptr<InputSource> input;
  /// Makes what draws the frames, in place of a scene, once the device is open. See painter.hpp.
  std::function<std::unique_ptr<Painter>(const PainterDevice&)> painter;
  std::vector<Part> parts;  ///< With these, `scene` may be empty.
  std::vector<Move> moves;  ///< They cost no loading, and last for this request only.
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
