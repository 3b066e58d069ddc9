#pragma once

#include <glm/vec2.hpp>
#include <nlohmann/json_fwd.hpp>

#include "tripod/request.hpp"

namespace tripod::host {

class Resources;
class Stage;
struct Engine;
struct Moment;

/// Explains a pixel, counted from the top left, of the request's last frame: `device`, `frame`, `pixel`, `fragments`
/// nearest first, and `warnings`.
nlohmann::ordered_json probe(const Request& request, Resources& resources, const glm::ivec2& pixel);

/// A line or two on each fragment at a pixel of the moment that was just rendered.
std::vector<std::string> probe_in_brief(const Stage& stage, Engine& engine, const Moment& moment,
                                        const glm::ivec2& pixel);

}  // namespace tripod::host
