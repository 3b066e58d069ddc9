#pragma once

#include "script/fields.hpp"

namespace tripod::script {

/// The fields that every camera takes: eye, target, fov, ortho and environment.
Fields camera_fields(CameraMove& move, bool& isolated);

/// Throws if the camera looks nowhere.
void check_camera(const CameraMove& move);

}  // namespace tripod::script
