#include "scene/made_mesh.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "scene/gltf/indices.hpp"
#include "scene/tangents.hpp"
#include "tripod/mesh.hpp"

namespace tripod::scene {
namespace {

/// The vertices that indices name, out of `count`. An empty list stands for all of them.
struct Vertices {
  std::size_t count = 0;
  std::vector<std::uint32_t> used;
};

std::vector<std::uint32_t> indices_of(const MeshArrays& arrays, std::size_t vertex_count) {
  std::vector<std::uint32_t> indices(std::from_range, arrays.indices);
  if (indices.empty()) {
    indices.resize(vertex_count);
    std::ranges::iota(indices, 0);
  }
  if (indices.size() % arrays.corners != 0)
    fail("{} {} do not divide into groups of {}", indices.size(), arrays.indices.empty() ? "vertices" : "indices",
         arrays.corners);
  if (const std::uint32_t highest = std::ranges::max(indices); highest >= vertex_count)
    fail("index {} is out of range: the number of vertices is {}", highest, vertex_count);
  return indices;
}

template <class Vector>
std::vector<Vector> attribute(std::string_view name, std::span<const float> numbers, const Vertices& vertices) {
  constexpr std::size_t width = Vector::length();
  if (numbers.empty()) return {};
  if (numbers.size() != vertices.count * width)
    fail("{}: expected {} numbers for each of {} vertices, not {} in all", name, width, vertices.count, numbers.size());
  std::vector<Vector> values(vertices.used.empty() ? vertices.count : vertices.used.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t vertex = vertices.used.empty() ? i : vertices.used[i];
    const std::span<const float> entry = numbers.subspan(vertex * width, width);
    if (!std::ranges::all_of(entry, [](float number) { return std::isfinite(number); }))
      fail("{}[{}] is NaN or infinite", name, vertex);
    std::ranges::copy(entry, &values[i].x);
  }
  return values;
}

Geometry geometry_of(const MeshArrays& arrays) {
  constexpr std::array topologies{Topology::points, Topology::lines, Topology::triangles};
  if (arrays.corners < 1 || arrays.corners > 3)
    fail("a face has 3 corners, a line 2 and a point 1, not {}; split polygons into triangles", arrays.corners);
  Vertices vertices{arrays.positions.size() / 3};
  if (vertices.count == 0) fail("it has no vertices");
  if (vertices.count > limits::primitive_vertices)
    fail("{} vertices are past the limit of {}", vertices.count, limits::primitive_vertices);
  Geometry geometry{.topology = topologies[arrays.corners - 1], .indices = indices_of(arrays, vertices.count)};
  vertices.used = gltf::compact(geometry.indices, vertices.count);
  geometry.positions = attribute<glm::vec3>("positions", arrays.positions, vertices);
  geometry.normals = attribute<glm::vec3>("normals", arrays.normals, vertices);
  geometry.colors = attribute<glm::vec4>("colors", arrays.colors, vertices);
  if (!arrays.uvs.empty()) geometry.uv_sets.push_back(attribute<glm::vec2>("uvs", arrays.uvs, vertices));
  return geometry;
}

void check_range(std::string_view name, std::span<const float> numbers, float most) {
  for (const float number : numbers) {
    if (!(number >= 0 && number <= most)) fail("{}: {} is not between 0 and {}", name, number, most);
  }
}

Material material_of(const MeshMaterial& given) {
  check_range("color", given.color, 1);
  check_range("metallic", {&given.metallic, 1}, 1);
  check_range("roughness", {&given.roughness, 1}, 1);
  check_range("emissive", given.emissive, 1e9F);
  Material material{.alpha_mode = given.blend ? AlphaMode::blend : AlphaMode::opaque,
                    .double_sided = given.double_sided,
                    .unlit = given.unlit,
                    .base_color = std::bit_cast<glm::vec4>(given.color),
                    .metallic = given.metallic,
                    .roughness = given.roughness,
                    .emissive = std::bit_cast<glm::vec3>(given.emissive)};
  if (given.texture) material.texture(Slot::base_color).image = 0;
  return material;
}

Scene scene_of(const MeshArrays& arrays, const MeshMaterial& material) {
  Scene scene{.materials = {material_of(material)}};
  Geometry geometry = geometry_of(arrays);
  if (!geometry.normals.empty() && repair_normals(geometry)) {
    scene.warnings.emplace_back("a mesh has normals of zero length, which are made from its faces");
    scene.fallbacks["repaired_normals"] = 1;
  }
  if (material.texture) {
    if (arrays.uvs.empty()) fail("it has a texture, so it needs uvs");
    const Blob png(with_context("texture", [&] { return encode_image(*material.texture, ImageFormat::png); }));
    scene.images.push_back({"a mesh's texture", png});
  }
  scene.meshes.push_back({.primitives = {{std::make_shared<const Geometry>(std::move(geometry))}}});
  return scene;
}

Hash identity_of(const MeshArrays& arrays, const MeshMaterial& material, const Scene& scene) {
  Hash hash = hash_of(formatted("{} {} {} {} {} {}", arrays.corners, material.metallic, material.roughness,
                                material.unlit, material.double_sided, material.blend))
                  .then(std::as_bytes(arrays.indices));
  for (const std::span<const float> numbers :
       {arrays.positions, arrays.normals, arrays.uvs, arrays.colors, {material.color}, {material.emissive}})
    hash = hash.then(std::as_bytes(numbers));
  return scene.images.empty() ? hash : hash.then(scene.images.front().bytes);
}

}  // namespace
}  // namespace tripod::scene

tripod::Mesh::Mesh(const MeshArrays& arrays, const MeshMaterial& material) {
  scene::Scene scene = with_context("mesh", [&] { return scene::scene_of(arrays, material); });
  const Hash identity = scene::identity_of(arrays, material, scene);
  made_ = std::make_shared<const scene::MadeMesh>(std::move(scene), identity);
}
