#include "render/shadow/light_map.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "base/hash.hpp"
#include "base/portable_math.hpp"
#include "scene/viewpoint.hpp"

namespace tripod::render {
namespace {

using Kind = scene::Light::Kind;

constexpr int directional_levels = 48;
/// The finest texel is this many halvings of the scene's radius. Floats can place nothing more exactly.
constexpr int directional_precision = 21;
/// The last level of a cube has one page for each face.
constexpr int cube_levels = 11;
/// In radii of the scene, how far behind its centre casters may be, and how far in front.
constexpr double depth_behind = 4, depth_in_front = 1 << 20;

/// The axes of a cube's face, as onto_face() has them.
glm::dmat3 face_axes(int face) {
  const glm::dmat3 world(1);
  const int axis = face / 2;
  return {world[(axis + 1) % 3], world[(axis + 2) % 3], world[axis] * (face % 2 == 0 ? 1.0 : -1.0)};
}

}  // namespace

glsl::View view_from(const glm::dvec3& eye, const glm::dmat4& rows, float reach) {
  const auto [high, low] = split(eye);
  return {.to_clip = glm::transpose(rows), .eye = high, .eye_low = low, .reach = reach};
}

LightMap::LightMap(const PlacedLight& light, const scene::Box& bounds)
    : directional_(light.light.kind == Kind::directional),
      axes_(scene::look_along(glm::length(light.direction) > 0 ? light.direction : glm::dvec3(0, 0, -1))),
      reach_(!directional_ && light.light.range > 0 ? light.light.range : INFINITY),
      least_cosine_(light.light.kind == Kind::spot ? static_cast<float>(portable::cos(light.light.outer_cone)) : -1),
      last_level_((directional_ ? directional_levels : cube_levels) - 1) {
  const double scale = scale_of(bounds);
  position_ = !directional_ ? light.position : bounds.empty() ? glm::dvec3(0) : bounds.center();
  key_scale_ = directional_ ? 1 / (depth_in_front * scale) : std::min(scale, 100.0) * 1e-5;
  first_exponent_ = directional_ ? std::ilogb(scale) - directional_precision : -last_level_;
  const glm::dvec3 aim = directional_ ? axes_[2] : glm::dvec3(0);
  const std::array facts{position_.x, position_.y, position_.z, aim.x, aim.y, aim.z, key_scale_, double{reach_}};
  identity_ = hash_of(std::as_bytes(std::span(facts))).low;
}

glm::dvec2 LightMap::in_pages(const glm::dvec3& point, int level) const {
  if (!directional_) return {0, 0};
  return glm::dvec2((point - position_) * axes_) / double{glsl::page_interior} / texel_size(level);
}

Page LightMap::page_of_eye(const glm::dvec3& eye, int face, int level) const {
  const glm::i64vec2 page(glm::clamp(glm::floor(in_pages(eye, level)), -0x1p62, 0x1p62));
  return {identity_, face, level, page.x, page.y};
}

Page LightMap::parent_of(const Page& page) const {
  return page.level == last_level_ ? page : Page{identity_, page.face, page.level + 1, page.x >> 1, page.y >> 1};
}

std::vector<Page> LightMap::pages_around(const glm::dvec3& centre, double nearest, double furthest) const {
  const auto level_at = [&](double distance) {
    return std::clamp(std::ilogb(distance / glsl::air_texels) + 1 - first_exponent_, 0, last_level_);
  };
  // The margins are for the kernel's floats.
  const double reach = 1.01 * glsl::air_texels / glsl::page_interior;
  std::vector<Page> pages;
  for (int level = level_at(0.999 * nearest); level <= level_at(1.001 * furthest); ++level) {
    const glm::dvec2 middle = in_pages(centre, level);
    const glm::i64vec2 first(glm::floor(middle - reach)), last(glm::floor(middle + reach));
    for (std::int64_t y = first.y; y <= last.y; ++y) {
      for (std::int64_t x = first.x; x <= last.x; ++x) {
        const glm::dvec2 corner(x, y);
        if (glm::distance(glm::clamp(middle, corner, corner + 1.0), middle) <= reach)
          pages.push_back({identity_, 0, level, x, y});
      }
    }
  }
  return pages;
}

glsl::View LightMap::view_of(const Page& page) const {
  const double texel = texel_size(page.level);
  const glm::dvec2 middle = (glm::dvec2(page.x, page.y) + 0.5) * double{glsl::page_interior};
  const glm::dvec4 one(0, 0, 0, 1);
  if (directional_) {
    return view_from(position_ + axes_ * glm::dvec3(middle * texel, 0),
                     {glm::dvec4(axes_[0] / texel, 0), glm::dvec4(axes_[1] / texel, 0),
                      glm::dvec4(axes_[2] * key_scale_, depth_behind / depth_in_front), one});
  }
  const glm::dmat3 axes = face_axes(page.face);
  const double focal = 0.5 * glsl::page_interior / texel;
  return view_from(position_,
                   {glm::dvec4(axes[0] * focal + axes[2] * (focal - middle.x), 0),
                    glm::dvec4(axes[1] * focal + axes[2] * (focal - middle.y), 0),
                    one * key_scale_,
                    {axes[2], 0}},
                   reach_);
}

glsl::ShadowLight LightMap::on_device(gpu::Commands& commands, const glm::dvec3& eye, float coarseness) const {
  std::vector<glm::vec2> eye_in_page;
  // Rounded down, so that a kernel can tell which half of its page the eye is in.
  for (int level = 0; level <= last_level_; ++level)
    eye_in_page.emplace_back(glm::floor(glm::fract(in_pages(eye, level)) * 0x1p23) / 0x1p23);
  const double key_offset = glm::dot(eye - position_, axes_[2]) + depth_behind / depth_in_front / key_scale_;
  return {.eye_in_page = commands.stage(eye_in_page),
          .axes = axes_,
          .position = position_ - eye,
          .reach = reach_,
          .least_cosine = least_cosine_,
          .key_offset = static_cast<float>(key_offset),
          .key_scale = static_cast<float>(key_scale_),
          .coarseness = coarseness,
          .first_exponent = first_exponent_,
          .last_level = last_level_,
          .directional = directional_};
}

}  // namespace tripod::render
