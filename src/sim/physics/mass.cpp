// The moments of a polyhedron, as a sum of tetrahedra: Blow and Binstock, "How to find the inertia tensor", 2004.
#include "sim/physics/mass.hpp"

#include <BulletCollision/CollisionShapes/btSphereShape.h>

#include <algorithm>
#include <glm/matrix.hpp>
#include <numbers>

namespace tripod::sim::physics {
namespace {

constexpr double density = 1000;

/// The integrals of 1, x and x times x transposed over a volume.
struct Moments {
  double volume = 0;
  glm::dvec3 first{0};
  glm::dmat3 second{0};

  /// A solid whose own second moments are `spread` times its volume.
  void add(double part, const glm::dvec3& center, const glm::dmat3& spread) {
    volume += part;
    first += part * center;
    second += part * (spread + glm::outerProduct(center, center));
  }
};

/// Returns the least distance from the solid's centre to its surface, or 0 if it is too flat to have a volume.
double add_polyhedron(Moments& moments, const Soup& soup) {
  if (soup.indices.empty()) return 0;
  const glm::dvec3 apex = soup.points.front();
  Moments own;
  double reach = 0;
  for (std::size_t first = 0; first < soup.indices.size(); first += 3) {
    const auto [a, b, c] = soup.triangle(first);
    const glm::dvec3 center = (apex + a + b + c) / 4.0;
    glm::dmat3 spread(0);
    for (const glm::dvec3& corner : {apex, a, b, c}) spread += glm::outerProduct(corner - center, corner - center);
    own.add(std::abs(glm::dot(a - apex, glm::cross(b - apex, c - apex))) / 6, center, spread / 20.0);
    reach = std::max(reach, glm::length(a - apex));
  }
  if (own.volume <= 1e-6 * reach * reach * reach) return 0;
  moments = {moments.volume + own.volume, moments.first + own.first, moments.second + own.second};
  for (std::size_t first = 0; first < soup.indices.size(); first += 3) {
    const auto [a, b, c] = soup.triangle(first);
    if (const glm::dvec3 normal = glm::cross(b - a, c - a); glm::length(normal) > 0)
      reach = std::min(reach, std::abs(glm::dot(glm::normalize(normal), a - own.first / own.volume)));
  }
  return reach;
}

double add_shape(Moments& moments, const PlacedShape& placed) {
  const btCollisionShape& held = *placed.shape->held.front();
  if (held.getShapeType() == SPHERE_SHAPE_PROXYTYPE) {
    const double r = static_cast<const btSphereShape&>(held).getRadius();
    moments.add(4 * std::numbers::pi / 3 * r * r * r, to_glm(placed.at.getOrigin()), glm::dmat3(r * r / 5));
    return r;
  }
  const Soup soup = soup_of({{placed.shape->surface(), to_glm(placed.at)}});
  if (const double inner = add_polyhedron(moments, placed.shape->convex() ? soup : hull_of(soup.points)); inner > 0)
    return inner;
  // A sheet weighs as a thin slab around it.
  btVector3 low, high;
  held.getAabb(placed.at, low, high);
  for (const glm::dvec3& point : soup.points) {
    low.setMin(to_bullet(point));
    high.setMax(to_bullet(point));
  }
  const glm::dvec3 size = glm::max(to_glm(high - low), (high - low).length() / 100), spread = size * size / 12.0;
  moments.add(size.x * size.y * size.z, to_glm(low + high) / 2.0, {spread.x, 0, 0, 0, spread.y, 0, 0, 0, spread.z});
  return 0;
}

/// Sets the moments and their axes, from the second moments of the mass about its centre.
void find_axes(MassProperties& properties, const glm::dmat3& second) {
  const double trace = second[0][0] + second[1][1] + second[2][2];
  btMatrix3x3 tensor;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      // Rounding alone must not turn the axes of a symmetrical body.
      const double term = std::abs(second[row][column]) > 1e-6 * trace ? second[row][column] : 0;
      tensor[row][column] = (row == column ? trace : 0) - term;
    }
  }
  tensor.diagonalize(properties.principal.getBasis(), 1e-9, 32);
  properties.moments = {tensor[0][0], tensor[1][1], tensor[2][2]};
}

}  // namespace

MassProperties mass_of(const scene::Body& body, std::span<const PlacedShape> shapes) {
  Moments moments;
  MassProperties properties;
  for (const PlacedShape& placed : shapes) properties.inner_radius = add_shape(moments, placed);
  if (shapes.size() != 1 || !shapes.front().shape->convex() || body.center_of_mass) properties.inner_radius = 0;
  if (moments.volume == 0) moments.add(1 / density, {}, glm::dmat3(0.05));

  properties.mass = body.mass.value_or(0) > 0 ? *body.mass : density * moments.volume;
  const glm::dvec3 center = moments.first / moments.volume;
  properties.principal.setOrigin(to_bullet(glm::length(center) < 1e-7 ? glm::dvec3(0) : center));
  if (body.inertia) {
    properties.moments = to_bullet(*body.inertia);
    properties.principal.setRotation(to_bullet(body.inertia_axes));
  } else {
    find_axes(properties, properties.mass * (moments.second / moments.volume - glm::outerProduct(center, center)));
  }
  return properties;
}

}  // namespace tripod::sim::physics
