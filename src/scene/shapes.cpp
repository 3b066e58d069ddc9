#include "scene/shapes.hpp"

#include <glm/geometric.hpp>
#include <numbers>

#include "base/portable_math.hpp"

namespace tripod::scene::shapes {
namespace {

/// A point of the outline that is turned about the Y axis. x is the distance from the axis.
struct Ring {
  glm::vec2 position;
  glm::vec2 normal;
  float v;
};

/// The sine and cosine of part/whole of a turn, exact at the quarters so that seams and poles close.
glm::vec2 on_circle(int part, int whole) {
  const double angle = 2 * std::numbers::pi * (part % whole) / whole;
  const glm::vec2 point(portable::sin(angle), portable::cos(angle));
  return 4 * part % whole == 0 ? glm::round(point) : point;
}

void add_vertex(Geometry& geometry, glm::vec3 position, glm::vec3 normal, glm::vec3 tangent, glm::vec2 uv) {
  geometry.positions.push_back(position);
  geometry.normals.push_back(normal);
  geometry.tangents.emplace_back(tangent, 1);
  geometry.uv_sets.resize(1);
  geometry.uv_sets[0].push_back(uv);
}

/// Joins two neighbours to the two below them, leaving out a triangle that a pole collapses.
void add_quad(Geometry& geometry, std::uint32_t top, std::uint32_t bottom) {
  const auto& at = geometry.positions;
  if (at[top] != at[top + 1]) geometry.indices.insert(geometry.indices.end(), {top, bottom, top + 1});
  if (at[bottom] != at[bottom + 1]) geometry.indices.insert(geometry.indices.end(), {top + 1, bottom, bottom + 1});
}

void add_face(Geometry& geometry, glm::vec3 size, glm::vec3 normal, glm::vec3 right) {
  const auto first = static_cast<std::uint32_t>(geometry.positions.size());
  const glm::vec3 down = glm::cross(right, normal);
  for (const glm::vec2 uv : {glm::vec2(0, 0), glm::vec2(1, 0), glm::vec2(0, 1), glm::vec2(1, 1)})
    add_vertex(geometry, (normal * 0.5F + right * (uv.x - 0.5F) + down * (uv.y - 0.5F)) * size, normal, right, uv);
  add_quad(geometry, first, first + 2);
}

/// The outline runs from top to bottom on the outside.
void add_turned(Geometry& geometry, const std::vector<Ring>& outline, int segments) {
  for (const Ring& ring : outline) {
    const auto row = static_cast<std::uint32_t>(geometry.positions.size());
    for (int step = 0; step <= segments; ++step) {
      const glm::vec2 out = -on_circle(step, segments);
      const auto turned = [&](glm::vec2 point) { return glm::vec3(point.x * out.x, point.y, point.x * out.y); };
      add_vertex(geometry, turned(ring.position), turned(ring.normal), {out.y, 0, -out.x},
                 {float(step) / float(segments), ring.v});
    }
    for (int step = 0; step < segments && &ring != outline.data(); ++step)
      add_quad(geometry, row - segments - 1 + step, row + step);
  }
}

/// A cylinder whose top may be narrower than its bottom.
Geometry frustum(float top, float bottom, float height, int segments) {
  Geometry geometry;
  const float y = height / 2;
  const glm::vec2 normal = glm::normalize(glm::vec2(height, bottom - top));
  if (top > 0) add_turned(geometry, {{{0, y}, {0, 1}, 0}, {{top, y}, {0, 1}, 1}}, segments);
  add_turned(geometry, {{{top, y}, normal, 0}, {{bottom, -y}, normal, 1}}, segments);
  add_turned(geometry, {{{bottom, -y}, {0, -1}, 0}, {{0, -y}, {0, -1}, 1}}, segments);
  return geometry;
}

}  // namespace

Geometry box(glm::vec3 size) {
  Geometry geometry;
  for (const float side : {1.0F, -1.0F}) {
    add_face(geometry, size, {side, 0, 0}, {0, 0, -side});
    add_face(geometry, size, {0, side, 0}, {1, 0, 0});
    add_face(geometry, size, {0, 0, side}, {side, 0, 0});
  }
  return geometry;
}

Geometry plane(glm::vec2 size) {
  Geometry geometry;
  add_face(geometry, {size.x, 0, size.y}, {0, 1, 0}, {1, 0, 0});
  return geometry;
}

Geometry sphere(float radius, int segments) { return capsule(radius, 0, segments); }
Geometry cylinder(float radius, float height, int segments) { return frustum(radius, radius, height, segments); }
Geometry cone(float radius, float height, int segments) { return frustum(0, radius, height, segments); }

Geometry capsule(float radius, float height, int segments) {
  const int quarter = (segments + 3) / 4;
  const float arc = std::numbers::pi_v<float> * radius;
  std::vector<Ring> outline;
  const auto add_ring = [&](int step, float drop) {
    const glm::vec2 normal = on_circle(step, 4 * quarter);
    const float along = arc * float(step) / float(2 * quarter) + drop;
    outline.push_back({normal * radius + glm::vec2(0, height / 2 - drop), normal, along / (arc + height)});
  };
  for (int step = 0; step <= quarter; ++step) add_ring(step, 0);
  for (int step = height > 0 ? quarter : quarter + 1; step <= 2 * quarter; ++step) add_ring(step, height);
  Geometry geometry;
  add_turned(geometry, outline, segments);
  return geometry;
}

Geometry torus(float radius, float tube_radius, int segments) {
  const int sides = std::max(segments / 2, 3);
  std::vector<Ring> outline;
  for (int step = 0; step <= sides; ++step) {
    const glm::vec2 normal = on_circle(step, sides);
    outline.push_back({normal * tube_radius + glm::vec2(radius, 0), normal, float(step) / float(sides)});
  }
  Geometry geometry;
  add_turned(geometry, outline, segments);
  return geometry;
}

}  // namespace tripod::scene::shapes
