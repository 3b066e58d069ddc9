#pragma once

#include "host/settings.hpp"
#include "scene/viewpoint.hpp"

namespace tripod::host {

/// Where the camera is at a given time: from the options or the scene's own camera, or set back to take in `framed`.
/// Unless those give clipping planes, they are fitted to `bounds`.
scene::Viewpoint place_camera(const CameraSettings& settings, const scene::Scene& posed, const scene::Bounds& framed,
                              const scene::Bounds& bounds, const glm::ivec2& size, double time);

}  // namespace tripod::host
