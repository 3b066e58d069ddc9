#pragma once

#include "render/renderer.hpp"

namespace tripod::window {

/// What the panel says. An error is shown even when the rest is hidden.
struct Panel {
  bool visible = true;
  std::string heading;
  std::vector<std::string> notes;  ///< The answer to the last key or click.
  std::string error;

  /// With a frame's counters and pass timings, cut to fit in `room`. It is 0x0 if there is nothing to show.
  Image draw(const render::FrameResult& frame, glm::ivec2 room, double display_scale) const;
};

}  // namespace tripod::window
