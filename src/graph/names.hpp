#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "graph/pass.hpp"

// How users spell the graph's enumerations, in the order of their values.
namespace tripod::graph {

inline constexpr auto phase_names =
    std::to_array<std::string_view>({"beforeOpaque", "lighting", "opaque", "afterOpaque", "transparent",
                                     "afterLighting", "finish", "afterAntialiasing"});
inline constexpr auto kind_names =
    std::to_array<std::string_view>({"fragment", "compute", "geometry", "draw", "splat", "lighting", "builtin"});
inline constexpr auto format_names = std::to_array<std::string_view>({"r32f", "rg32f", "rgba8", "rgba16f", "rgba32f"});
inline constexpr auto geometry_names =
    std::to_array<std::string_view>({"@geometry.opaque", "@geometry.transparent", "@geometry.all"});
inline constexpr auto blend_names = std::to_array<std::string_view>({"replace", "alpha", "add", "multiply"});
inline constexpr auto depth_test_names = std::to_array<std::string_view>({"nearest", "scene", "equal", "always"});
inline constexpr std::array scene_resources{resource::color, resource::depth,    resource::normal,     resource::motion,
                                            resource::id,    resource::specular, resource::environment};

constexpr std::string_view name_of(Phase phase) { return phase_names[std::to_underlying(phase)]; }
constexpr std::string_view name_of(Kind kind) { return kind_names[std::to_underlying(kind)]; }

}  // namespace tripod::graph
