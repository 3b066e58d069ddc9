// Reads Bullet's shapes back as triangles, so that what is drawn and measured is what collides.
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <LinearMath/btConvexHullComputer.h>

#include "scene/shapes.hpp"
#include "sim/physics/shape.hpp"

namespace tripod::sim::physics {
namespace {

constexpr int segments = 48;

class Collector final : public btInternalTriangleIndexCallback {
 public:
  void internalProcessTriangleIndex(btVector3* corners, int /*part*/, int /*index*/) override {
    for (const btVector3& corner : std::span(corners, 3)) {
      geometry.indices.push_back(geometry.positions.size());
      geometry.positions.emplace_back(to_glm(corner));
    }
  }

  scene::Geometry geometry;
};

scene::Geometry hull_surface(const btConvexHullShape& hull) {
  std::vector<glm::dvec3> points(hull.getNumPoints());
  for (int index = 0; index < hull.getNumPoints(); ++index) points[index] = to_glm(hull.getScaledPoint(index));
  Soup soup = hull_of(points);
  return {.indices = std::move(soup.indices), .positions = {soup.points.begin(), soup.points.end()}};
}

scene::Geometry surface_of(const Shape& shape) {
  btCollisionShape& first = *shape.held.front();
  Collector collector;
  switch (first.getShapeType()) {
    case BOX_SHAPE_PROXYTYPE:
      return scene::shapes::box(2.0 * to_glm(static_cast<btBoxShape&>(first).getHalfExtentsWithMargin()));
    case SPHERE_SHAPE_PROXYTYPE: return scene::shapes::sphere(static_cast<btSphereShape&>(first).getRadius(), segments);
    case CAPSULE_SHAPE_PROXYTYPE: {
      const auto& capsule = static_cast<btCapsuleShape&>(first);
      return scene::shapes::capsule(capsule.getRadius(), 2 * capsule.getHalfHeight(), segments);
    }
    case CYLINDER_SHAPE_PROXYTYPE: {
      const btVector3 half = static_cast<btCylinderShape&>(first).getHalfExtentsWithMargin();
      return scene::shapes::cylinder(half.x(), 2 * half.y(), segments);
    }
    case CONVEX_HULL_SHAPE_PROXYTYPE: return hull_surface(static_cast<btConvexHullShape&>(first));
    case TRIANGLE_SHAPE_PROXYTYPE:
      for (const auto& triangle : shape.held)
        collector.internalProcessTriangleIndex(static_cast<btTriangleShape&>(*triangle).m_vertices1, 0, 0);
      break;
    default: {
      const btVector3 far(BT_LARGE_FLOAT, BT_LARGE_FLOAT, BT_LARGE_FLOAT);
      static_cast<btTriangleMeshShape&>(first).getMeshInterface()->InternalProcessAllTriangles(&collector, -far, far);
    }
  }
  return std::move(collector.geometry);
}

}  // namespace

const std::shared_ptr<const scene::Geometry>& Shape::surface() const {
  if (!surface_) surface_ = std::make_shared<const scene::Geometry>(surface_of(*this));
  return surface_;
}

Soup hull_of(std::span<const glm::dvec3> points) {
  btConvexHullComputer computer;
  computer.compute(&points.front().x, sizeof(glm::dvec3), static_cast<int>(points.size()), 0, 0);
  Soup hull;
  // The computer's own vertices are rounded to a grid.
  for (int index = 0; index < computer.vertices.size(); ++index)
    hull.points.push_back(points[computer.original_vertex_index[index]]);
  for (int face = 0; face < computer.faces.size(); ++face) {
    const btConvexHullComputer::Edge& first = computer.edges[computer.faces[face]];
    for (const auto* edge = first.getNextEdgeOfFace(); edge->getNextEdgeOfFace() != &first && edge != &first;
         edge = edge->getNextEdgeOfFace()) {
      for (const int corner : {first.getSourceVertex(), edge->getSourceVertex(), edge->getTargetVertex()})
        hull.indices.push_back(corner);
    }
  }
  return hull;
}

}  // namespace tripod::sim::physics
