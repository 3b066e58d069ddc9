#pragma once

#include <array>
#include <memory>
#include <optional>

#include "tripod/image.hpp"

namespace tripod {

namespace scene {
struct MadeMesh;
}

/// The lists are tightly packed. Each but the first two is empty, or has an entry for every vertex.
struct MeshArrays {
  std::span<const float> positions;  ///< X, Y, Z.
  /// Without them the vertices are taken in order. A triangle's front is the side from which they run anticlockwise.
  std::span<const std::uint32_t> indices;
  std::uint32_t corners = 3;       ///< 3 for triangles, 2 for lines, 1 for points.
  std::span<const float> normals;  ///< Without them triangles are shaded flat, and lines and points are unlit.
  std::span<const float> uvs;      ///< 0,0 is the texture's top left corner.
  std::span<const float> colors;   ///< Linear red, green, blue and alpha.
};

/// The core of glTF's material. Colours are linear.
struct MeshMaterial {
  std::array<float, 4> color{1, 1, 1, 1};
  std::optional<ImageView> texture;  ///< sRGB, of u8 or u16. It multiplies the colour.
  float metallic = 0;
  float roughness = 0.5F;
  std::array<float, 3> emissive{};
  bool unlit = false;
  bool double_sided = false;
  bool blend = false;  ///< Whether alpha counts.
};

/// A checked copy of the arrays, for Request::parts. It never changes, and copies share it.
class Mesh {
 public:
  /// Throws Error if the arrays do not make a mesh.
  explicit Mesh(const MeshArrays& arrays, const MeshMaterial& material = {});

  /// For Tripod's own use.
  const scene::MadeMesh& made() const { return *made_; }

 private:
  std::shared_ptr<const scene::MadeMesh> made_;
};

}  // namespace tripod
