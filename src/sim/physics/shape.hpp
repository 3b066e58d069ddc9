#pragma once

#include <BulletCollision/CollisionShapes/btCollisionShape.h>
#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>

#include "sim/physics/models.hpp"
#include "sim/physics/transform.hpp"

namespace tripod::sim::physics {

/// A collider as Bullet holds it, at its full size.
struct Shape {
  /// One shape; or, for a mesh that needs it, each of its triangles.
  std::vector<std::unique_ptr<btCollisionShape>> held;
  // Bullet's triangle mesh points into these.
  Soup soup;
  btTriangleIndexVertexArray arrays;

  bool convex() const { return held.size() == 1 && held.front()->isConvex(); }
  /// Triangles read back from `held`. They are made on first use.
  const std::shared_ptr<const scene::Geometry>& surface() const;

 private:
  mutable std::shared_ptr<const scene::Geometry> surface_;
};

/// The triangles of the points' convex hull, facing out.
Soup hull_of(std::span<const glm::dvec3> points);

/// A shape in a body's frame. There is none for a collider that is scaled to nothing.
struct PlacedShape {
  std::shared_ptr<const Shape> shape;
  btTransform at = btTransform::getIdentity();
};

/// Makes shapes, and shares those that come out the same.
class ShapeMaker {
 public:
  /// `model` is in the collider's node, and `relative` takes that to the body's frame. With `loose`, a mesh becomes
  /// separate triangles, which collide with other meshes too.
  PlacedShape make(const scene::ColliderShape& shape, const Parts& model, const glm::dmat4& relative, bool loose);

 private:
  struct Fit;
  static Fit fit(const scene::ColliderShape& shape, const Parts& model);
  PlacedShape simple(scene::ColliderShape::Kind kind, const Fit& fit, const glm::dmat4& relative, bool loose);
  template <class Fill>
  std::shared_ptr<const Shape> shared(const Hash& key, const Fill& fill);

  std::map<Hash, std::weak_ptr<const Shape>> made_;
  std::size_t next_sweep_ = 1024;
};

}  // namespace tripod::sim::physics
