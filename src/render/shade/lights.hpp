#pragma once

#include <vector>

#include "render/shot.hpp"

namespace tripod::render {

class DeviceScene;

/// The lights that shine in a shot, relative to its eye.
std::vector<glsl::Light> device_lights(const DeviceScene& scene, const Shot& shot);

}  // namespace tripod::render
