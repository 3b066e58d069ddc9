#pragma once

#include "graph/pass.hpp"

namespace tripod::render {

/// Enqueues the splat passes that draw a scene's own splats, ahead of any feature's.
void declare_splat_passes(graph::Frame& frame, const scene::Scene& scene);

}  // namespace tripod::render
