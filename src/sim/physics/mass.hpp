#pragma once

#include "sim/physics/shape.hpp"

namespace tripod::sim::physics {

struct MassProperties {
  double mass = 1;
  btVector3 moments{0, 0, 0};
  btTransform principal = btTransform::getIdentity();  ///< The centre of mass and the axes of `moments`.
  /// The largest ball about the centre that a body of one convex shape holds; otherwise 0.
  double inner_radius = 0;
};

/// What the body says, and for the rest, its shapes filled with water. A mesh counts as its hull.
MassProperties mass_of(const scene::Body& body, std::span<const PlacedShape> shapes);

}  // namespace tripod::sim::physics
