#include "bake/sources.hpp"

#include <numbers>

#include "base/portable_math.hpp"
#include "scene/lighting/rgb9e5.hpp"

namespace tripod::bake {
namespace {

float squared(float x) { return x * x; }

/// Mirrors a point of the octahedron's square across the edges of its inner diamond.
vec2 folded(vec2 p) { return {std::copysign(1 - std::abs(p.y), p.x), std::copysign(1 - std::abs(p.x), p.y)}; }

/// From a place in a map of this side.
vec3 on_octahedron(vec2 place, float side) {
  const vec2 p = place * (2 / side) - 1.0F;
  const float y = 1 - std::abs(p.x) - std::abs(p.y);
  const vec2 level = y < 0 ? folded(p) : p;
  return {level.x, y, level.y};
}

/// Steradians for each unit of the area of the octahedron's square.
float spread_at(vec3 on_octahedron) {
  const float length = glm::length(on_octahedron);
  return 1 / (length * length * length);
}

}  // namespace

Lamp::Lamp(const scene::Light& light, const glm::dmat4& world, const Surfaces& surfaces)
    : directional_(light.kind == scene::Light::Kind::directional),
      position_(surfaces.from_world(world[3])),
      direction_(glm::length(world[2]) > 0 ? glm::normalize(-world[2]) : glm::dvec4(0, 0, -1, 0)),
      color_(glm::max(light.color * light.intensity, 0.0F)),
      unit_(surfaces.unit()),
      inverse_range_(light.range > 0 ? 1 / light.range : 0) {
  if (light.kind != scene::Light::Kind::spot) return;
  const double outer = portable::cos(light.outer_cone);
  cone_scale_ = 1 / std::max(portable::cos(light.inner_cone) - outer, 1e-3);
  cone_offset_ = -outer * cone_scale_;
}

Arrival Lamp::arrival_at(vec3 position) const {
  if (directional_) return {.direction = -direction_, .light = color_};
  const float distance = std::max(glm::distance(position_, position), 1e-6F), metres = distance * unit_;
  const vec3 direction = (position_ - position) / distance;
  const float cone = std::clamp(cone_offset_ - glm::dot(direction_, direction) * cone_scale_, 0.0F, 1.0F);
  const float window = std::max(1 - squared(squared(metres * inverse_range_)), 0.0F);
  return {direction, distance, color_ * (window * squared(cone / metres))};
}

Sky::Sky(const scene::Environment& environment) {
  if (environment.texels.empty()) return;
  const auto* texels = reinterpret_cast<const std::uint32_t*>(environment.texels.data());
  const int size = environment.size, step = size / side;
  cells_.resize(side * side);
  double mean = 0;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const float steradians = spread_at(on_octahedron(vec2(x, y) + 0.5F, size)) * squared(2.0F / size);
      const auto [red, green, blue] = scene::unpack_rgb9e5(texels[(y + 1) * (size + 2) + x + 1]);
      const vec3 light = vec3(red, green, blue) * environment.scale * steradians;
      cells_[y / step * side + x / step] += vec4(light, steradians);
      mean += brightness(light) / (4 * std::numbers::pi);
    }
  }
  columns_.resize(side);
  for (int y = 0; y < side; ++y) {
    for (vec4& cell : std::span(cells_).subspan(y * side, side)) {
      const vec3 radiance = vec3(cell) / cell.w;
      cell = vec4(radiance, std::max(brightness(radiance) - 1.05 * mean, 0.0) * cell.w);
      columns_[y].add(cell.w);
    }
    rows_.add(columns_[y].total());
  }
}

Arrival Sky::arrival(int cell, vec3 on_octahedron) const {
  const float chance = cells_[cell].w > 0 ? cells_[cell].w / rows_.total() : 0;
  return {.direction = glm::normalize(on_octahedron),
          .light = cells_[cell],
          .density = chance * squared(side / 2.0F) / spread_at(on_octahedron)};
}

Arrival Sky::along(vec3 direction) const {
  if (cells_.empty()) return {};
  const vec3 point = direction / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
  const vec2 level(point.x, point.z);
  const glm::ivec2 cell = glm::clamp(((point.y < 0 ? folded(level) : level) + 1.0F) * (side / 2.0F), 0.0F, side - 1.0F);
  return arrival(cell.y * side + cell.x, point);
}

Arrival Sky::pick(vec2 fractions) const {
  if (rows_.total() == 0) return {};
  const int y = rows_.pick(fractions.y), x = columns_[y].pick(fractions.x);
  return arrival(y * side + x, on_octahedron(vec2(x, y) + fractions, side));
}

Emitters::Emitters(const Surfaces& surfaces, const Palette& palette) : surfaces_(surfaces), palette_(palette) {
  for (std::uint32_t triangle = 0; triangle < surfaces.triangles().size(); ++triangle) {
    const float power = weight_of(triangle) * surfaces.triangles()[triangle].area();
    if (power <= 0) continue;
    triangles_.push_back(triangle);
    shares_.add(power);
  }
}

/// For each unit of area.
float Emitters::weight_of(std::uint32_t triangle) const {
  return brightness(Palette::glow_of(palette_.material_of(triangle)));
}

Arrival Emitters::from(Spot spot, vec3 direction, float distance) const {
  if (triangles_.empty()) return {};
  const float cosine = std::max(std::abs(glm::dot(surfaces_.face_normal(spot.triangle), direction)), 1e-6F);
  return {direction, distance, palette_.emission(spot),
          static_cast<float>(weight_of(spot.triangle) / shares_.total()) * squared(distance) / cosine};
}

Arrival Emitters::pick(vec3 position, vec2 fractions) const {
  if (triangles_.empty()) return {};
  const std::uint32_t triangle = triangles_[shares_.pick(fractions.x)];
  const Spot spot{triangle, std::sqrt(fractions.x) * vec2(1 - fractions.y, fractions.y)};
  const bool back =
      glm::dot(surfaces_.face_normal(triangle), position - surfaces_.triangles()[triangle].corners[0]) < 0;
  if (back && !palette_.material_of(triangle).double_sided) return {};
  const vec3 offset = surfaces_.point_at(spot, back).position - position;
  Arrival arrival = from(spot, unit_or_zero(offset), glm::length(offset));
  arrival.light *= palette_.opacity(spot);
  return arrival;
}

}  // namespace tripod::bake
