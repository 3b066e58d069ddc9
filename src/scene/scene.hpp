#pragma once

#include <filesystem>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/blob.hpp"
#include "scene/geometry.hpp"
#include "scene/material.hpp"

namespace tripod::scene {

/// Still encoded: whoever needs the pixels decodes them, and names `origin` if that fails.
struct ImageSource {
  std::string origin;  ///< Such as `chair.gltf: images[2]`.
  Blob bytes;          ///< Empty if no material uses the image.
};

struct Primitive {
  std::shared_ptr<const Geometry> geometry;
  int material = 0;  ///< Always valid: glTF's default material is appended to the file's when it is needed.
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;
};

struct Skin {
  std::vector<int> joints;  ///< Nodes.
  std::vector<glm::dmat4> inverse_bind;
};

/// Looks down its node's -Z.
struct Camera {
  std::string name;
  bool orthographic = false;
  float yfov = 0.8F;  ///< Radians.
  float aspect = 0;   ///< 0 when the file gives none.
  float xmag = 1;
  float ymag = 1;
  float znear = 0;
  float zfar = 0;  ///< 0 for no far plane.
};

/// KHR_lights_punctual. Shines down its node's -Z.
struct Light {
  enum class Kind { directional, point, spot };
  std::string name;
  Kind kind = Kind::point;
  glm::vec3 color{1};
  float intensity = 1;
  float range = 0;  ///< 0 for unlimited.
  float inner_cone = 0;
  float outer_cone = 0.785398163F;
};

struct Node {
  std::string name;
  int parent = -1;
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  std::optional<glm::dmat4> matrix;  ///< Replaces the three above.
  bool visible = true;               ///< False hides the meshes and lights of the whole subtree.
  int mesh = -1;
  int skin = -1;
  int camera = -1;
  int light = -1;
  std::vector<float> weights;  ///< One per morph target of the mesh, with the mesh's defaults applied.
  /// EXT_mesh_gpu_instancing: the mesh is drawn once per transform, each applied before the node's own.
  std::shared_ptr<const std::vector<glm::dmat4>> instances;
};

struct Animation;
struct Lightmap;
struct Physics;

/// Nodes, meshes, materials, images, cameras and lights keep their glTF indices. Bulk data is shared, so a copy is
/// cheap and can be posed without disturbing the original.
struct Scene {
  std::vector<Node> nodes;
  std::vector<int> order;  ///< The nodes of the chosen glTF scene, parents before their children.
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<ImageSource> images;
  std::vector<Skin> skins;
  std::vector<Camera> cameras;
  std::vector<Light> lights;
  std::vector<std::shared_ptr<const Animation>> animations;
  std::shared_ptr<const Physics> physics;    ///< Null if no node has a body or a collider.
  std::shared_ptr<const Lightmap> lightmap;  ///< Null if no light is baked.

  std::vector<std::string> scene_names;
  std::vector<std::string> variant_names;
  std::vector<std::string> extensions;
  std::vector<std::filesystem::path> files;  ///< Every file that was read.
  std::vector<std::string> warnings;
  std::map<std::string, std::uint64_t> fallbacks;  ///< How often each was taken, such as "generated_tangents".
};

/// Where the nodes are, by node index. A node outside Scene::order has a transform, but is not visible.
struct Placement {
  std::vector<glm::dmat4> world;
  std::vector<bool> visible;
};

Placement place_nodes(const Scene& scene);

/// Scales, then rotates, then translates.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dquat& rotation, const glm::dvec3& scale);
glm::dmat4 local_transform(const Node& node);
/// From glTF's order of components. One of zero length gives no rotation.
glm::dquat unit_quaternion(std::span<const double, 4> xyzw);

/// What the nodes in Scene::order draw, hidden or not, with each instance counted. The sums saturate.
struct DrawCounts {
  std::uint64_t primitives = 0;
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
  std::uint64_t lines = 0;
  std::uint64_t points = 0;
};

DrawCounts count_drawn(const Scene& scene);

}  // namespace tripod::scene
