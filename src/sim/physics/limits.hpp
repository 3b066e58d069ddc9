#pragma once

#include <cstdint>

// A simulation past these is refused. docs/limits.md lists them for users.
namespace tripod::limits {

inline constexpr std::uint64_t collider_triangles = 16'000'000;
/// In a mesh collider on a dynamic body, or on a kinematic one that has other colliders.
inline constexpr std::uint64_t moving_triangles = 100'000;
/// Pairs of bodies whose boxes overlap at one time.
inline constexpr int body_pairs = 500'000;
/// Steps of the simulation, or of a walk, in one frame.
inline constexpr int physics_steps = 100'000;

}  // namespace tripod::limits
