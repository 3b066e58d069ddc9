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

/// The mean absolute change of red, green and blue between two pictures, of 255.
struct FrameChange {
  double mean = 0;
  double worst_tile = 0;                   ///< Over a grid of 32x32 tiles.
  std::array<std::uint32_t, 2> tile_at{};  ///< That tile's top left pixel.
};

/// One pass of one frame.
struct Capture {
  std::string pass;
  std::uint32_t frame = 0;
  std::string hash;                   ///< Of the pixels, not of the file.
  double coverage = 0;                ///< The share of pixels that show geometry.
  std::filesystem::path path;         ///< Empty if the request names no output;
  Image image;                        ///< the pixels are then here.
  std::string name;                   ///< What request_capture() was given; empty for the request's own frames.
  std::optional<FrameChange> change;  ///< Since the strip's frame before.
};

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

/// Counters by name. One that was not measured has no value.
using CounterValues = std::map<std::string, std::optional<std::uint64_t>>;

struct CounterInfo {
  std::string source;  ///< Which counted it: "host" or "device".
  std::string description;
};

/// Device time in one pass, over the frames that ran it.
struct PassTiming {
  std::string pass;
  std::uint32_t frames = 0;
  double median_ms = 0;
  double p95_ms = 0;
};

/// How the picture changes as the number of frames doubles. Levels are of 255.
struct Convergence {
  struct Step {
    std::uint32_t frames = 0;
    double mean = 0;               ///< Of red, green and blue.
    std::optional<double> change;  ///< Mean absolute change of a pixel's channels since the step before.
  };
  std::vector<Step> steps;
  double tolerance = 0;
  std::optional<std::uint32_t> settled_at;  ///< The first count past which every change is under the tolerance.
};

/// Where the simulation has left a dynamic or kinematic body, in the world.
struct BodyReport {
  std::uint32_t node = 0;
  std::string name;
  std::array<double, 3> position{};
  std::array<double, 4> rotation{};  ///< A quaternion: x, y, z, w.
  std::array<double, 3> velocity{};
  bool asleep = false;
};

/// A node whose collider is not where its mesh is. Distances are in metres.
struct ColliderMismatch {
  std::uint32_t node = 0;
  std::string name;
  double distance = 0;       ///< The greater of the next two.
  double mesh_outside = 0;   ///< The furthest that the mesh sticks out of the collider.
  double collider_away = 0;  ///< The furthest that the collider's surface is from the mesh's.
};

/// How far a colliding walk got. Distances are in metres, on the level.
struct WalkReport {
  double asked = 0;
  double covered = 0;
  std::optional<std::uint32_t> stuck_at;  ///< The frame in which it first got stuck.
  double covered_until_stuck = 0;
};

struct PhysicsReport {
  std::vector<BodyReport> bodies;
  /// The greatest first. Measured only if a view draws the colliders.
  std::optional<std::vector<ColliderMismatch>> mismatches;
  std::optional<WalkReport> walk;
};

struct Report {
  DeviceInfo device;
  std::string profile;  ///< How frames reached the window: "direct" or "readback". Empty if there was none.
  std::uint32_t frames = 0;
  std::vector<Capture> captures;
  CounterValues counters;  ///< Totals over the frames that were rendered.
  std::map<std::string, CounterInfo> counter_info;
  CameraReport camera;                             ///< Of the last frame.
  std::optional<double> exposure;                  ///< In stops, as automatic exposure left it.
  std::optional<std::vector<PassTiming>> timings;  ///< With "gpu-profile", if the device measured them.
  std::optional<Convergence> convergence;
  std::vector<Overlap> overlaps;         ///< Of the last frame, most pixels first.
  std::optional<PhysicsReport> physics;  ///< Of the last frame, if anything collides.
  std::vector<std::string> warnings;
  /// The run finished, but its verdict is bad: nothing was in view, or a check failed.
  std::optional<Error> failure;
};

/// As `--json` prints it.
std::string to_json(const Report& report);

}  // namespace tripod
