#pragma once

#include "scene/scene.hpp"
#include "script/fields.hpp"

namespace tripod::script {

/// A scene of one unlit, double-sided primitive: what a draw or splat pass rasterises.
using Shapes = std::shared_ptr<const scene::Scene>;

/// Defines renderer.mesh and renderer.splats.
void define_meshes(State& state);

/// From renderer.mesh's result, or from a table of the fields it takes.
Shapes mesh_from(const Value& value);
/// As renderer.mesh would return it.
int push_mesh(State& state, const Shapes& shapes);
Shapes splats_from(const Value& value);
const std::shared_ptr<const scene::Geometry>& geometry_of(const Shapes& shapes);
std::size_t bytes_held_by(const scene::Geometry& geometry);

/// Gathers a mesh's arrays from a table that may have other fields too.
class MeshArrays {
 public:
  void add_fields(Fields& fields);
  bool given() const { return lists_ > 0; }
  Shapes finish() const;

 private:
  void read_morph(const Value& table);

  scene::Topology topology_ = scene::Topology::triangles;
  int lists_ = 0;
  std::vector<double> positions_;
  std::vector<double> indices_;
  std::vector<double> normals_;
  std::vector<double> uvs_;
  std::vector<double> colors_;
  struct Morph {
    std::vector<double> positions, normals;
  };
  std::vector<Morph> morphs_;
};

/// Degrees about X, then Y, then Z; or a quaternion {x, y, z, w}.
glm::dquat rotation_from(std::span<const double> numbers);

}  // namespace tripod::script
