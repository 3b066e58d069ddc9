#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

namespace tripod::window {

enum class Action {
  quit,
  next_view,
  previous_view,
  pause,
  step,
  screenshot,
  print_command,
  reload,
  toggle_panel,
  home
};

/// What the hands did to the camera. Drags are in window heights, to the right and down.
struct Motion {
  glm::dvec2 orbit{0};
  glm::dvec2 pan{0};
  glm::dvec2 look{0};
  double zoom = 0;     ///< Notches of the wheel, inward.
  glm::dvec3 move{0};  ///< Keys held, from -1 to 1: right, up and forward.
  glm::dvec2 turn{0};  ///< Keys held, from -1 to 1: left and up.
  bool fast = false;

  bool any() const { return *this != Motion{.fast = fast}; }
  bool operator==(const Motion&) const = default;
};

/// All that happened since the last poll.
struct Input {
  std::vector<Action> actions;
  Motion motion;
  std::optional<glm::ivec2> click;  ///< In pixels.
  bool exposed = false;             ///< The window has lost what it showed.
};

}  // namespace tripod::window
