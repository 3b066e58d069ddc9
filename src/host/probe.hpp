#pragma once

#include <glm/vec2.hpp>
#include <nlohmann/json_fwd.hpp>

#include "tripod/request.hpp"

namespace tripod::host {

class Resources;

/// Explains a pixel, counted from the top left, of the request's last frame: `device`, `frame`, `pixel`, `fragments`
/// nearest first, and `warnings`.
nlohmann::ordered_json probe(const Request& request, Resources& resources, const glm::ivec2& pixel);

}  // namespace tripod::host
