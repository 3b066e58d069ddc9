#pragma once

#include "host/settings.hpp"
#include "scene/viewpoint.hpp"

namespace tripod::host {

/// Where the camera is at a given time: from the options or the scene's own camera, or framed on the bounds.
scene::Viewpoint place_camera(const CameraSettings& settings, const scene::Scene& posed, const scene::Bounds& bounds,
                              const glm::ivec2& size, double time);

}  // namespace tripod::host
