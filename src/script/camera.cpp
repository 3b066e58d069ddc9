#include "script/camera.hpp"

namespace tripod::script {

Fields camera_fields(CameraMove& move, bool& isolated) {
  static constexpr auto environments = std::to_array<std::string_view>({"scene", "isolated"});
  return {{"eye", [&](Value value) { move.eye = value.vector(); }},
          {"target", [&](Value value) { move.target = value.vector(); }},
          {"fov", [&](Value value) { move.fov = value.number(0.001, 179); }},
          {"ortho", [&](Value value) { move.ortho = value.positive(); }},
          {"environment", one_of(environments, isolated)}};
}

void check_camera(const CameraMove& move) {
  if (move.eye && move.eye == move.target) fail("the eye and the target are the same point");
}

}  // namespace tripod::script
