#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string_view>

namespace tripod::scene {
struct Viewpoint;
}

// Cameras given as matrices, in the conventions of other libraries. Matrices are typed row by row.
namespace tripod::host {

/// In pixels.
struct Intrinsics {
  glm::dvec2 focal{0};
  glm::dvec2 centre{0};
};

struct ExactCamera {
  /// OpenCV's camera has y down and looks along +z, and its first pixel's centre is 0,0. OpenGL's has y up and looks
  /// along -z, and that centre is 0.5,0.5.
  bool opencv = false;
  std::optional<glm::dmat4> pose;  ///< From the camera to the world.
  std::optional<Intrinsics> intrinsics;
  std::optional<glm::dmat4> projection;  ///< OpenGL's.

  /// Each leaves the view as it is if the camera does not have that part.
  void place(scene::Viewpoint& view) const;
  void set_lens(scene::Viewpoint& view, const glm::ivec2& size) const;
};

/// Of 3 or 4 rows. Throws unless they are finite, and a fourth is 0,0,0,1.
glm::dmat4 affine(std::span<const double> rows);

/// A rotation and a translation.
glm::dmat4 parse_rigid(std::string_view text);
/// FX,FY,CX,CY or the 3x3 camera matrix.
Intrinsics parse_intrinsics(std::string_view text);
glm::dmat4 parse_projection(std::string_view text);

}  // namespace tripod::host
