#include "host/exact_camera.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/error.hpp"
#include "host/values.hpp"
#include "scene/viewpoint.hpp"

namespace tripod::host {
namespace {

/// Wide enough for a rotation that was typed with three decimals.
constexpr double rotation_tolerance = 5e-3;
/// What inverting a matrix in single precision leaves in place of an exact 0 or 1.
constexpr double rounding = 1e-5;

/// Also takes a matrix as JSON, NumPy or MATLAB prints it. Spaces separate only where no comma could be a decimal one.
std::vector<double> parse_matrix(std::string_view text, std::size_t least, std::size_t most) {
  const std::string_view blanks = text.contains(',') ? "[]" : "[]; \t\r\n";
  std::string list(text);
  std::ranges::replace_if(list, [&](char c) { return blanks.contains(c); }, ' ');
  if (!text.contains(',')) {
    list = list | std::views::split(' ') | std::views::filter([](const auto& word) { return !word.empty(); }) |
           std::views::join_with(',') | std::ranges::to<std::string>();
  }
  return parse_numbers(list, least, most);
}

glm::dmat4 from_rows(std::span<const double> rows) {
  glm::dmat4 matrix(1);
  for (int i = 0; std::cmp_less(i, rows.size()); ++i) matrix[i % 4][i / 4] = rows[i];
  return matrix;
}

bool is_orthographic(const glm::dmat4& projection) { return projection[2][3] == 0; }

/// The distances of the near and far planes. An infinite one is 0.
glm::dvec2 clipping_of(const glm::dmat4& projection) {
  const double scale = projection[2][2], offset = projection[3][2];
  if (is_orthographic(projection)) return glm::dvec2(offset + 1, offset - 1) / scale;
  return {offset / (scale - 1), scale < -1 ? offset / (scale + 1) : 0};
}

void set_focal_length(scene::Viewpoint& view, const glm::dvec2& focal, const glm::ivec2& size) {
  view.half_height = size.y / (2 * focal.y);
  view.pixel_aspect = focal.y / focal.x;
}

}  // namespace

void ExactCamera::place(scene::Viewpoint& view) const {
  if (!pose) return;
  const glm::dvec3 back = glm::normalize(glm::dvec3((*pose)[2]) * (opencv ? -1.0 : 1.0));
  const glm::dvec3 up = glm::normalize(glm::cross(back, glm::dvec3((*pose)[0])));
  view.eye = (*pose)[3];
  view.axes = {glm::cross(up, back), up, back};
}

void ExactCamera::set_lens(scene::Viewpoint& view, const glm::ivec2& size) const {
  const glm::dvec2 half_size = glm::dvec2(size) / 2.0;
  if (intrinsics) {
    set_focal_length(view, intrinsics->focal, size);
    view.shift = intrinsics->centre + (opencv ? 0.5 : 0) - half_size;
    if (std::exchange(view.orthographic, false)) view.near = view.far = 0;
  } else if (projection) {
    const glm::dmat4& matrix = *projection;
    view.orthographic = is_orthographic(matrix);
    set_focal_length(view, glm::dvec2(matrix[0][0], matrix[1][1]) * half_size, size);
    view.shift = glm::dvec2(view.orthographic ? matrix[3] : -matrix[2]) * half_size * glm::dvec2(1, -1);
    view.near = clipping_of(matrix).x;
    view.far = clipping_of(matrix).y;
  }
}

glm::dmat4 affine(std::span<const double> rows) {
  if (rows.size() != 12 && rows.size() != 16) fail("expected a 3x4 or 4x4 matrix, row by row");
  if (!std::ranges::all_of(rows, [](double number) { return std::isfinite(number); }))
    fail("the matrix holds a number that is NaN or infinite");
  if (rows.size() == 16 && glm::distance(glm::dvec4(rows[12], rows[13], rows[14], rows[15]), {0, 0, 0, 1}) > rounding)
    fail("the last row must be 0,0,0,1; the translation belongs in the last column, so the matrix may be transposed");
  return from_rows(rows.first(12));
}

glm::dmat4 parse_rigid(std::string_view text) {
  const glm::dmat4 matrix = affine(parse_matrix(text, 12, 16));
  const glm::dmat3 rotation(matrix), error = glm::transpose(rotation) * rotation - glm::dmat3(1);
  if (std::max({glm::length(error[0]), glm::length(error[1]), glm::length(error[2])}) > rotation_tolerance)
    fail("its first three columns must be a rotation, with no scale or shear");
  if (glm::determinant(rotation) < 0) fail("it mirrors; to change convention, negate both the y and the z axis");
  return matrix;
}

Intrinsics parse_intrinsics(std::string_view text) {
  std::vector<double> k = parse_matrix(text, 4, 9);
  if (k.size() == 9) {
    if (k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
      fail("a camera matrix has the rows FX,0,CX and 0,FY,CY and 0,0,1; skew is not supported");
    k = {k[0], k[4], k[2], k[5]};
  }
  if (k.size() != 4) fail("expected FX,FY,CX,CY, or a 3x3 camera matrix row by row");
  if (std::min(k[0], k[1]) < 1e-3) fail("the focal lengths are in pixels, and must be more than 0");
  return {{k[0], k[1]}, {k[2], k[3]}};
}

glm::dmat4 parse_projection(std::string_view text) {
  const glm::dmat4 p = from_rows(parse_matrix(text, 16, 16));
  const bool orthographic = is_orthographic(p);
  const glm::dvec2 clipping = clipping_of(p);
  const bool upright = p[0] == glm::dvec4(p[0][0], 0, 0, 0) && p[1] == glm::dvec4(0, p[1][1], 0, 0) &&
                       std::min(p[0][0], p[1][1]) > 1e-12 && p[2][2] < 0;
  const bool known = orthographic ? p[2] == glm::dvec4(0, 0, p[2][2], 0) && p[3][3] == 1
                                  : p[2][3] == -1 && p[3] == glm::dvec4(0, 0, p[3][2], 0) && clipping.x > 0;
  if (!upright || !known) fail("expected a matrix as glFrustum or glOrtho makes it, row by row");
  return p;
}

}  // namespace tripod::host
