#include "script/meshes.hpp"

#include <numeric>

#include "base/portable_math.hpp"
#include "scene/compose.hpp"
#include "scene/tangents.hpp"

namespace tripod::script {
namespace {

using scene::Geometry;
using scene::Topology;

constexpr std::size_t most_morphs = 64;

struct MeshHandle {
  Shapes shapes;
};
struct SplatsHandle {
  Shapes shapes;
};

Setter into(std::vector<double>& place) {
  return [&place](Value value) { place = value.numbers(); };
}

template <class Vector>
std::vector<Vector> grouped(std::string_view name, std::span<const double> numbers, std::size_t count, int width) {
  if (numbers.empty()) return {};
  if (numbers.size() != count * width)
    fail("{}: expected {} numbers for each of {} positions, got {} in all", name, width, count, numbers.size());
  std::vector<Vector> vectors(count, Vector(1));
  for (std::size_t i = 0; i < numbers.size(); ++i) vectors[i / width][i % width] = static_cast<float>(numbers[i]);
  return vectors;
}

std::vector<glm::vec3> positions_from(std::span<const double> numbers) {
  if (numbers.size() % 3 != 0) fail("expected 3 numbers for each position, got {} in all", numbers.size());
  return grouped<glm::vec3>("positions", numbers, numbers.size() / 3, 3);
}

/// One colour for all, or one each.
std::vector<glm::vec4> colors_from(std::span<const double> numbers, std::size_t count) {
  if (numbers.size() == 3 || numbers.size() == 4)
    return {count, grouped<glm::vec4>("colors", numbers, 1, static_cast<int>(numbers.size()))[0]};
  return grouped<glm::vec4>("colors", numbers, count, numbers.size() == 4 * count ? 4 : 3);
}

/// Scripts count from 1. Without indices, the positions are taken in order.
std::vector<std::uint32_t> indices_from(std::span<const double> numbers, std::size_t count) {
  std::vector<std::uint32_t> indices(numbers.empty() ? count : 0);
  std::ranges::iota(indices, 0);
  for (const double index : numbers) {
    if (index < 1 || index > double(count) || index != std::floor(index))
      fail("indices: {} is not a position: they count from 1 to {}", index, count);
    indices.push_back(static_cast<std::uint32_t>(index) - 1);
  }
  return indices;
}

Shapes shapes_of(Geometry geometry) {
  auto shapes = std::make_shared<scene::Scene>();
  shapes->materials.push_back({.double_sided = true, .unlit = true});
  shapes->meshes.push_back({.primitives = {{std::make_shared<const Geometry>(std::move(geometry))}}});
  scene::add_node(*shapes, {.mesh = 0, .weights = std::vector<float>(geometry_of(shapes)->morph_targets.size())});
  return shapes;
}

/// `scales` has one or three standard deviations, for all splats or for each.
std::vector<glm::mat3> splat_axes(std::span<const double> scales, std::span<const double> rotations,
                                  std::size_t count) {
  const std::size_t scale_width = scales.size() == 1 || scales.size() == count ? 1 : 3;
  if (scales.size() != scale_width && scales.size() != scale_width * count)
    fail("scales: expected 1 or 3 numbers, for all {} splats or for each, got {}", count, scales.size());
  const std::size_t turn_width = rotations.size() == 4 * count ? 4 : 3;
  if (!rotations.empty() && rotations.size() != turn_width * count)
    fail("rotations: expected 3 or 4 numbers for each of {} splats, got {} in all", count, rotations.size());

  std::vector<glm::mat3> all(count, glm::mat3(1));
  for (std::size_t splat = 0; splat < count; ++splat) {
    if (!rotations.empty())
      all[splat] = glm::mat3_cast(rotation_from(rotations.subspan(splat * turn_width, turn_width)));
    for (int axis = 0; axis < 3; ++axis)
      all[splat][axis] *= static_cast<float>(scales[(splat * scale_width + axis % scale_width) % scales.size()]);
  }
  return all;
}

template <class Handle>
void define_maker(State& state, std::string_view path, const char* kind, Shapes (*make)(const Value&)) {
  state.define(path, [&state, kind, make](const Arguments& given) {
    const Shapes shapes = make(given[1]);
    state.push_object(kind, Handle{shapes}, bytes_held_by(*geometry_of(shapes)));
    return 1;
  });
}

}  // namespace

glm::dquat rotation_from(std::span<const double> numbers) {
  if (numbers.size() == 4) {
    const glm::dvec4 xyzw(numbers[0], numbers[1], numbers[2], numbers[3]);
    if (glm::length(xyzw) == 0) fail("a quaternion cannot be zero");
    return scene::unit_quaternion(numbers.first<4>());
  }
  if (numbers.size() != 3) fail("expected 3 angles in degrees or a quaternion's 4 numbers, got {}", numbers.size());
  glm::dquat rotation(1, 0, 0, 0);
  for (int axis = 0; axis < 3; ++axis) {
    const double half = glm::radians(numbers[axis]) / 2;
    rotation = glm::dquat(portable::cos(half), glm::dmat3(1)[axis] * portable::sin(half)) * rotation;
  }
  return rotation;
}

void MeshArrays::add_fields(Fields& fields) {
  const auto positions_of = [this](Topology topology) -> Setter {
    return [this, topology](Value value) {
      topology_ = topology;
      positions_ = value.numbers();
      ++lists_;
    };
  };
  fields.insert(fields.end(),
                {{"triangles", positions_of(Topology::triangles)},
                 {"lines", positions_of(Topology::lines)},
                 {"points", positions_of(Topology::points)},
                 {"positions", positions_of(Topology::triangles)},
                 {"indices", into(indices_)},
                 {"normals", into(normals_)},
                 {"uvs", into(uvs_)},
                 {"colors", into(colors_)},
                 {"morphs", [this](Value list) { list.each_item([this](Value morph) { read_morph(morph); }); }}});
}

void MeshArrays::read_morph(const Value& table) {
  if (morphs_.size() == most_morphs) fail("a mesh has at most {} morphs", most_morphs);
  Morph& morph = morphs_.emplace_back();
  read_fields(table, {{"positions", into(morph.positions)}, {"normals", into(morph.normals)}});
  require_field(table, "positions");
}

Shapes MeshArrays::finish() const {
  if (lists_ != 1) fail("give exactly one of triangles, lines, points and positions");
  Geometry geometry{.topology = topology_, .positions = positions_from(positions_)};
  const std::size_t count = geometry.positions.size();
  geometry.indices = indices_from(indices_, count);
  if (const std::size_t corners = corners_of(topology_); geometry.indices.size() % corners != 0)
    fail("expected {} corners for each {}, got {} in all", corners, corners == 3 ? "triangle" : "line",
         geometry.indices.size());
  geometry.colors = colors_from(colors_, count);
  geometry.normals = grouped<glm::vec3>("normals", normals_, count, 3);
  for (glm::vec3& normal : geometry.normals)
    if (normal != glm::vec3(0)) normal = glm::normalize(glm::dvec3(normal));
  for (const auto& [positions, normals] : morphs_) {
    if (!normals.empty() && normals_.empty()) fail("morphs: only a mesh with normals can have them displaced");
    geometry.morph_targets.push_back({.positions = grouped<glm::vec3>("morphs: positions", positions, count, 3),
                                      .normals = grouped<glm::vec3>("morphs: normals", normals, count, 3)});
  }
  scene::repair_normals(geometry);
  if (!uvs_.empty()) geometry.uv_sets = {grouped<glm::vec2>("uvs", uvs_, count, 2)};
  if (!uvs_.empty() && !normals_.empty() && topology_ == Topology::triangles) scene::generate_tangents(geometry, 0);
  return shapes_of(std::move(geometry));
}

int push_mesh(State& state, const Shapes& shapes) {
  state.push_object("mesh", MeshHandle{shapes}, std::span(shapes->nodes).size_bytes());
  return 1;
}

Shapes mesh_from(const Value& value) {
  if (const auto* handle = value.holds<MeshHandle>()) return handle->shapes;
  if (!value.is_table()) value.reject("the result of renderer.mesh, or a table of its fields");
  MeshArrays arrays;
  Fields fields;
  arrays.add_fields(fields);
  read_fields(value, fields);
  return arrays.finish();
}

Shapes splats_from(const Value& value) {
  if (const auto* handle = value.holds<SplatsHandle>()) return handle->shapes;
  if (!value.is_table()) value.reject("the result of renderer.splats, or a table of its fields");
  std::vector<double> positions;
  std::vector<double> scales;
  std::vector<double> rotations;
  std::vector<double> colors{1, 1, 1};
  read_fields(value, {{"positions", into(positions)},
                      {"scales", into(scales)},
                      {"rotations", into(rotations)},
                      {"colors", into(colors)}});
  require_field(value, "positions");
  require_field(value, "scales");
  Geometry geometry{.topology = Topology::splats, .positions = positions_from(positions)};
  const std::size_t count = geometry.positions.size();
  geometry.indices = indices_from({}, count);
  geometry.colors = colors_from(colors, count);
  geometry.splat_axes = splat_axes(scales, rotations, count);
  return shapes_of(std::move(geometry));
}

const std::shared_ptr<const Geometry>& geometry_of(const Shapes& shapes) {
  return shapes->meshes[0].primitives[0].geometry;
}

std::size_t bytes_held_by(const Geometry& geometry) {
  constexpr std::size_t vertex_with_every_attribute = 64, displacements = 24;
  return sizeof(Geometry) +
         geometry.positions.size() * (vertex_with_every_attribute + displacements * geometry.morph_targets.size()) +
         std::span(geometry.indices).size_bytes();
}

void define_meshes(State& state) {
  define_maker<MeshHandle>(state, "renderer.mesh", "mesh", mesh_from);
  define_maker<SplatsHandle>(state, "renderer.splats", "set of splats", splats_from);
}

}  // namespace tripod::script
