#pragma once

#include "scene/compose.hpp"
#include "script/fields.hpp"
#include "script/physics.hpp"
#include "script/sources.hpp"

namespace tripod::script {

/// The scene that scripts are working on, and what they have done to it.
struct Stage {
  State& state;
  Sources& sources;
  const Options& options;

  scene::Scene* current = nullptr;
  bool building = false;  ///< A scene script is loading, so things may be added.
  Changes changes;
  std::map<std::string, std::string> settings;
  PhysicsBindings physics;

  // What repeated calls share.
  struct Model {
    scene::Scene scene;
    scene::AssetOffsets assets;
  };
  std::map<std::string, Model> models;
  std::map<std::filesystem::path, int> images;
  std::map<std::pair<std::string_view, std::array<float, 4>>, std::shared_ptr<const scene::Geometry>> shapes;
  std::map<std::pair<const scene::Geometry*, int>, int> meshes;
  std::map<std::pair<int, int>, int> repainted_meshes;
  std::optional<int> default_material;

  /// Throws outside a scene script's load and the update hooks.
  scene::Scene& scene() const;
  /// Throws outside a scene script's load.
  scene::Scene& scene_to_build() const;
};

/// A kind of thing in the scene that scripts hold by index, and whose fields they read and set.
struct HandleKind {
  const char* name;
  Fields (*fields)(Stage& stage, int index);
  void (*mark_changed)(Stage& stage, int index);
};

/// Gives the kind's handles their fields, the method `set`, and these other methods.
void define_handles(Stage& stage, const HandleKind& kind,
                    std::vector<std::pair<std::string_view, Native>> methods = {});
/// The same index always gives the same Lua value.
int push_handle(Stage& stage, const HandleKind& kind, int index);
int index_of(const Value& handle, const HandleKind& kind);

extern const HandleKind node_kind;
extern const HandleKind material_kind;

/// From a material's handle, or from a table of its fields, which makes a new one.
int material_from(Stage& stage, const Value& value);
/// Reads a new node from `table`, along with the caller's own `fields`.
scene::Node read_node(Stage& stage, const Value& table, Fields fields);
/// Adds the node and pushes its handle.
int push_new_node(Stage& stage, scene::Node node);
/// The rotation that points -Z along `direction`, with +Y as near to up as it can be.
glm::dquat facing(const glm::dvec3& direction);

/// `light` is a name or an index.
void choose_light_shadows(Stage& stage, std::string_view light, bool casts);

void define_nodes(Stage& stage);
void define_materials(Stage& stage);
void define_models(Stage& stage);
void define_settings(Stage& stage);

}  // namespace tripod::script
