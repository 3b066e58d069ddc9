#pragma once

#include "render/passes/pass.h"

namespace tripod::render {

class DeviceScene;
struct FrameRequest;
struct Shot;

/// A shader's `frame`. `shot` is the request's, with any jitter and sun filter.
glsl::FrameInfo frame_info(const DeviceScene& scene, const Shot& shot, const FrameRequest& request);

}  // namespace tripod::render
