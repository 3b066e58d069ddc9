#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tripod/session.hpp"

namespace tripod::scene {
struct Scene;
}

namespace tripod::host {

struct Settings;

/// The options that say how finely to bake.
std::span<const OptionInfo> bake_options();

/// Bakes the request's scene into its "output", with no device. `quality` holds any of bake_options().
/// Returns `path`, `size`, `texel_size`, `counters` and `warnings`.
nlohmann::ordered_json bake_lightmap(const Request& request, const Options& quality, Resources& resources,
                                     const Observer& observer = {});

/// Gives the scene the bake that the settings name. Throws if that is damaged, or is not of this scene.
void load_lightmap(const Settings& settings, scene::Scene& scene);

}  // namespace tripod::host
