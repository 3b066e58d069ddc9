#include "sim/physics/shape.hpp"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>

#include <algorithm>

#include "base/error.hpp"
#include "scene/box.hpp"
#include "scene/shapes.hpp"
#include "sim/physics/limits.hpp"

namespace tripod::sim::physics {
namespace {

using Kind = scene::ColliderShape::Kind;

/// Bullet is quick and exact while only the margins of two shapes overlap. A hull's lies outside it, so it is thin.
constexpr double hull_margin = 1e-3;
/// Around a round shape that Bullet has no exact form for.
constexpr int hull_segments = 24;
constexpr double least_length = 1e-6;

void fill_hull(Shape& shape, std::span<const glm::dvec3> points) {
  const Soup corners = hull_of(points);
  auto hull = std::make_unique<btConvexHullShape>();
  scene::Box box;
  for (const glm::dvec3& corner : corners.points) {
    hull->addPoint(to_bullet(corner), false);
    box.add(corner);
  }
  hull->setMargin(std::clamp(box.radius() / 100, least_length, hull_margin));
  hull->recalcLocalAabb();
  shape.held.push_back(std::move(hull));
}

void fill_loose_triangles(Shape& shape, const Soup& soup) {
  if (soup.indices.size() / 3 > limits::moving_triangles) {
    fail("a mesh collider of {} triangles is past the limit of {} for one that moves; use a convex one",
         soup.indices.size() / 3, limits::moving_triangles);
  }
  for (std::size_t first = 0; first < soup.indices.size(); first += 3) {
    const auto [a, b, c] = soup.triangle(first);
    shape.held.push_back(std::make_unique<btTriangleShape>(to_bullet(a), to_bullet(b), to_bullet(c)));
    shape.held.back()->setMargin(hull_margin);
  }
}

void fill_mesh(Shape& shape, Soup soup, bool loose) {
  if (loose) return fill_loose_triangles(shape, soup);
  shape.soup = std::move(soup);
  btIndexedMesh mesh;
  mesh.m_numTriangles = static_cast<int>(shape.soup.indices.size() / 3);
  mesh.m_triangleIndexBase = reinterpret_cast<const unsigned char*>(shape.soup.indices.data());
  mesh.m_triangleIndexStride = 3 * sizeof(std::uint32_t);
  mesh.m_numVertices = static_cast<int>(shape.soup.points.size());
  mesh.m_vertexBase = reinterpret_cast<const unsigned char*>(shape.soup.points.data());
  mesh.m_vertexStride = sizeof(glm::dvec3);
  shape.arrays.addIndexedMesh(mesh);
  const bool fits_small_nodes = mesh.m_numTriangles < 1 << (31 - MAX_NUM_PARTS_IN_BITS);
  shape.held.push_back(std::make_unique<btBvhTriangleMeshShape>(&shape.arrays, fits_small_nodes));
}

void check_size(const Parts& parts) {
  std::uint64_t triangles = 0;
  for (const Part& part : parts) triangles += part.geometry->indices.size() / 3;
  if (triangles > limits::collider_triangles)
    fail("its {} triangles are past the limit of {} for a collider", triangles, limits::collider_triangles);
}

/// Points on a sphere, a capsule or a cylinder whose ends may differ.
std::vector<glm::dvec3> round_points(Kind kind, const glm::dvec2& radii, double height, const glm::dvec3& scale) {
  const scene::Geometry unit = scene::shapes::sphere(1, hull_segments);
  std::vector<glm::dvec3> points;
  for (const glm::dvec3 direction : unit.positions) {
    if (kind == Kind::cylinder && direction.y != 0) continue;
    points.push_back((direction * radii.x + glm::dvec3(0, height / 2, 0)) * scale);
    points.push_back((direction * radii.y - glm::dvec3(0, height / 2, 0)) * scale);
  }
  return points;
}

bool equal(double a, double b) { return std::abs(a - b) <= 1e-6 * std::max(a, b); }

/// Null if Bullet has no exact form for it.
std::unique_ptr<btCollisionShape> exact_round(Kind kind, const glm::dvec2& radii, double height,
                                              const glm::dvec3& scale) {
  if (radii.x != radii.y || !equal(scale.x, scale.z)) return nullptr;
  const double radius = radii.x * scale.x, length = height * scale.y;
  if (kind == Kind::cylinder) return std::make_unique<btCylinderShape>(btVector3(radius, length / 2, radius));
  if (!equal(scale.x, scale.y)) return nullptr;
  if (length == 0) return std::make_unique<btSphereShape>(radius);
  return std::make_unique<btCapsuleShape>(radius, length);
}

}  // namespace

struct ShapeMaker::Fit {
  glm::dvec3 center{0};
  glm::dvec3 size{0};
  glm::dvec2 radii{0};
  double height = 0;
};

ShapeMaker::Fit ShapeMaker::fit(const scene::ColliderShape& shape, const Parts& model) {
  const bool boxy = shape.kind == Kind::box || shape.kind == Kind::plane, ball = shape.kind == Kind::sphere;
  if (boxy && shape.size) return {.size = *shape.size};
  if (!boxy && shape.radii && (ball || shape.height))
    return {.radii = *shape.radii, .height = shape.height.value_or(0)};
  if (model.empty())
    fail("there is no mesh to fit the collider to, so give its {}", boxy   ? "size"
                                                                    : ball ? "radius"
                                                                           : "radius and height");

  const Soup soup = soup_of(model);
  scene::Box box;
  for (const glm::dvec3& point : soup.points) box.add(point);
  Fit fit{.center = shape.radii || shape.height ? glm::dvec3(0) : box.center(), .size = box.max - box.min};
  if (boxy) return fit;
  double radius = least_length;
  for (const glm::dvec3& point : soup.points)
    radius = std::max(radius, glm::length((point - fit.center) * glm::dvec3(1, ball ? 1 : 0, 1)));
  const double ends = shape.kind == Kind::capsule ? 2 * shape.radii.value_or(glm::dvec2(radius)).x : 0;
  return {.center = fit.center,
          .radii = shape.radii.value_or(glm::dvec2(radius)),
          .height = ball ? 0 : shape.height.value_or(std::max(fit.size.y - ends, least_length))};
}

template <class Fill>
std::shared_ptr<const Shape> ShapeMaker::shared(const Hash& key, const Fill& fill) {
  if (made_.size() >= next_sweep_) {
    std::erase_if(made_, [](const auto& entry) { return entry.second.expired(); });
    next_sweep_ = std::max(next_sweep_, 2 * made_.size());
  }
  if (std::shared_ptr<const Shape> known = made_[key].lock()) return known;
  const auto shape = std::make_shared<Shape>();
  fill(*shape);
  made_[key] = shape;
  return shape;
}

PlacedShape ShapeMaker::simple(Kind kind, const Fit& fit, const glm::dmat4& relative, bool loose) {
  const glm::dvec3 lengths(glm::length(relative[0]), glm::length(relative[1]), glm::length(relative[2]));
  const glm::dvec3 scale = glm::max(glm::round(lengths * 0x1p36) / 0x1p36, least_length), size = fit.size * scale;
  const std::array<double, 11> key{double(kind), double(loose), size.x,  size.y,  size.z, fit.radii.x,
                                   fit.radii.y,  fit.height,    scale.x, scale.y, scale.z};
  const auto fill = [&](Shape& shape) {
    if (kind == Kind::box) {
      shape.held.push_back(std::make_unique<btBoxShape>(to_bullet(glm::max(size, least_length) / 2.0)));
    } else if (kind == Kind::plane) {
      const auto sheet = std::make_shared<scene::Geometry>(scene::shapes::plane(glm::dvec2(size.x, size.z)));
      fill_mesh(shape, soup_of({{sheet}}), loose);
    } else if (auto exact = exact_round(kind, fit.radii, fit.height, scale)) {
      shape.held.push_back(std::move(exact));
    } else {
      fill_hull(shape, round_points(kind, fit.radii, fit.height, scale));
    }
  };
  PlacedShape placed{shared(hash_of(std::as_bytes(std::span(key))), fill), rigid_part(relative)};
  placed.at.setOrigin(to_bullet(point_in(relative, fit.center)));
  return placed;
}

PlacedShape ShapeMaker::make(const scene::ColliderShape& shape, const Parts& model, const glm::dmat4& relative,
                             bool loose) {
  if (glm::dmat3(relative) == glm::dmat3(0)) return {};
  check_size(model);
  const glm::dmat4 transform = relative * shape.offset;
  if (shape.kind != Kind::convex && shape.kind != Kind::mesh)
    return simple(shape.kind, fit(shape, model), transform, loose);

  if (model.empty()) fail("there are no triangles to make the collider from");
  const btTransform at = rigid_part(transform);
  const Parts parts = settled(model, to_glm(at.inverse()) * transform);
  const bool hull = shape.kind == Kind::convex;
  const auto fill = [&](Shape& made) {
    hull ? fill_hull(made, soup_of(parts).points) : fill_mesh(made, soup_of(parts), loose);
  };
  return {shared(identity_of(parts).then(hull ? "hull" : loose ? "loose" : "mesh"), fill), at};
}

}  // namespace tripod::sim::physics
