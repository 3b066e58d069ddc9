#pragma once

#include <nlohmann/json_fwd.hpp>

#include "scene/scene.hpp"

namespace tripod::scene {

/// What `tripod info` says of a scene. The bounds are those of the first animation, which is the one played by default.
nlohmann::ordered_json describe(const Scene& scene);

}  // namespace tripod::scene
