#pragma once

#include "host/resources.hpp"

// A request's parts and moves.
namespace tripod::host {

/// The base with each of the request's parts under a node of its own. It is kept for as long as the base and the
/// parts' contents stay the same, so that a move packs nothing again.
std::shared_ptr<Model> add_parts(const scene::Scene& base, const Request& request, const scene::LoadOptions& options,
                                 Resources& resources);

void apply_moves(scene::Scene& scene, std::span<const Move> moves);

}  // namespace tripod::host
