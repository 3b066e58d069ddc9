#pragma once

#include "scene/viewpoint.hpp"
#include "sim/walker.hpp"
#include "window/input.hpp"

namespace tripod::window {

/// Orbits, pans and flies a camera, at a pace that suits the scene's size.
class Navigator {
 public:
  /// Orbits start about the point of the line of sight that is nearest to `target`.
  Navigator(const scene::Viewpoint& view, const glm::dvec3& target, double scene_radius);

  /// `view` gives the lens. Returns how much closer the pivot has come, as a ratio of distances.
  double move(sim::Walker& walker, const scene::Viewpoint& view, const Motion& motion, double seconds);

 private:
  double pace_;      ///< Metres a second.
  double distance_;  ///< From the eye to the pivot.
};

/// The controls that a recording can hold: walking and looking, as legs in the frames' own time.
class LiveWalk final : public InputSource {
 public:
  void add(const Motion& motion);
  std::vector<Leg> sample(double delta) override;

 private:
  Motion motion_;
};

}  // namespace tripod::window
