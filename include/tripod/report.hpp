#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tripod/error.hpp"
#include "tripod/image.hpp"

namespace tripod {

struct DeviceInfo {
  std::string name;
  std::string kind;  ///< "gpu", "software" or "null".
  std::string driver;
};

/// One pass of one frame.
struct Capture {
  std::string pass;
  std::uint32_t frame = 0;
  std::string hash;            ///< Of the pixels, not of the file.
  double coverage = 0;         ///< The share of pixels that show geometry.
  std::filesystem::path path;  ///< Empty if the request names no output;
  Image image;                 ///< the pixels are then here.
};

/// The last frame's camera.
struct CameraReport {
  std::array<double, 3> eye{};
  std::array<double, 3> forward{};
  std::array<double, 3> up{};
  std::array<double, 16> view_projection{};  ///< Column by column, to OpenGL's clip space.
};

/// A node that shares pixels with another surface, in a view such as `zfighting`.
struct Overlap {
  std::string pass;
  std::uint32_t node = 0;
  std::string name;
  std::uint64_t pixels = 0;
};

struct Report {
  DeviceInfo device;
  std::uint32_t frames = 0;
  std::vector<Capture> captures;
  /// Totals over the run. One that was not measured has no value.
  std::map<std::string, std::optional<std::uint64_t>> counters;
  CameraReport camera;
  std::vector<Overlap> overlaps;  ///< Of the last frame, most pixels first.
  std::vector<std::string> warnings;
  /// The run finished, but its verdict is bad: nothing was in view, or a check failed.
  std::optional<Error> failure;
};

/// As `--json` prints it.
std::string to_json(const Report& report);

}  // namespace tripod
