#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "scene/gltf.hpp"
#include "support.hpp"

namespace tripod::test {

/// A glTF file in the making, in a folder of its own. It starts as one node with one triangle, whose positions are
/// accessor 0: the origin, +X and +Y. In pointers, '@' stands for that primitive.
class Model {
 public:
  Model();

  /// Puts JSON text at a JSON pointer.
  Model& set(const std::string& pointer, const std::string& json);
  Model& set(const std::string& pointer, int number) { return set(pointer, std::to_string(number)); }

  /// Each returns the index of what it adds.
  int view(Bytes bytes);
  template <class T = float>
  int accessor(const std::string& type, const std::vector<T>& values, bool normalized = false) {
    const int component = std::is_floating_point_v<T> ? 5126
                          : sizeof(T) == 4            ? 5125
                                                      : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
    return add_accessor(type, component, values.size(), view(std::as_bytes(std::span(values))), normalized);
  }

  /// Gives the triangle UVs and a material whose base colour is the image at `uri`.
  Model& texture(const std::string& uri);
  /// Adds a channel to the first animation. `target` is a path of node 0, or a pointer.
  Model& channel(const std::string& target, const std::vector<float>& times, const std::vector<float>& values,
                 const std::string& interpolation = "LINEAR");

  /// The JSON, whose buffer is the file data.bin.
  std::string text() const;
  std::string glb() const;
  /// Writes `content` to that path under the model's folder.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;
  std::filesystem::path folder() const { return root_ / "model"; }

  scene::Scene load(const scene::LoadOptions& options = {}) const;
  scene::Geometry geometry() const { return *load().meshes.at(0).primitives.at(0).geometry; }
  std::string error(const scene::LoadOptions& options = {}) const;
  /// The error from loading these bytes in place of the model's own.
  std::string error_of(std::string_view content) const;

 private:
  int add_accessor(const std::string& type, int component, std::size_t numbers, int view, bool normalized);

  TempDir root_;
  struct Document;
  std::shared_ptr<Document> document_;
  std::string buffer_;
};

/// A PNG of that width and one row.
std::string png(std::uint32_t width = 2);

MATCHER_P2(IsNear, expected, tolerance, "") {
  for (int i = 0; i < arg.length(); ++i) *result_listener << arg[i] << ' ';
  for (int i = 0; i < arg.length(); ++i) {
    if (!(std::abs(double(arg[i]) - double(expected[i])) <= tolerance)) return false;
  }
  return true;
}

inline auto IsAt(double x, double y, double z, double tolerance = 1e-6) {
  return IsNear(glm::dvec3(x, y, z), tolerance);
}

}  // namespace tripod::test
