#pragma once

#include <functional>

#include "bake/subject.hpp"
#include "scene/lighting/environment.hpp"
#include "scene/lightmap.hpp"

namespace tripod::bake {

// docs/limits.md lists these for users.
inline constexpr std::uint32_t most_triangles = 16'000'000;
inline constexpr std::uint32_t greatest_resolution = 4096;

struct Quality {
  std::uint32_t resolution = 0;  ///< The side of the atlas, at most.
  std::uint32_t paths = 0;       ///< From each texel; at least 2.
  std::uint32_t bounces = 0;
};

struct Statistics {
  std::uint64_t triangles = 0;
  std::uint64_t charts = 0;
  std::uint64_t texels = 0;           ///< Those that paths were traced from.
  double texel_size = 0;              ///< Metres.
  std::uint64_t from_second_uvs = 0;  ///< Placed primitives whose charts are their second UV set's.
  std::uint64_t unwrapped = 0;        ///< Those whose charts were generated.
  std::uint64_t unusable_uvs = 0;     ///< Those of the last that do have a second set.
};

struct Result {
  scene::BakedLight light;
  Statistics statistics;
};

/// Is called on the caller's thread, and may throw to end the bake.
using Progress = std::function<void(std::uint32_t done, std::uint32_t total)>;

/// Path-traces the irradiance on every lit triangle. The result depends on the arguments alone.
Result bake(const Subject& subject, const scene::Environment& environment, const Quality& quality,
            const Progress& progress);

}  // namespace tripod::bake
