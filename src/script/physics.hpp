#pragma once

#include "scene/physics.hpp"
#include "script/fields.hpp"

namespace tripod::script {

struct Stage;

/// What scripts have to do with physics: the bodies that they describe, and the simulation that they then reach.
class PhysicsBindings {
 public:
  /// Defines scene.physics and the global `physics`.
  void define(Stage& stage);
  /// The methods that every node has.
  std::vector<std::pair<std::string_view, Native>> node_methods(Stage& stage);
  /// `velocity` and `angularVelocity`, which are those of the body that carries the node.
  void add_node_fields(Stage& stage, int node, Fields& fields);

  /// Adds `body` and `collider` to the fields of a node that is being read. attach() then gives them to it.
  void add_new_node_fields(Fields& fields);
  void attach(Stage& stage, int node);
  /// Once the scene is whole, chooses the shapes that scripts left open.
  void finish(Stage& stage);

  sim::physics::World* world = nullptr;  ///< Null as the scene loads, and if nothing collides.
  bool drew_colliders = false;           ///< Whether a script has asked for them, to draw.

 private:
  struct Draft {
    std::optional<scene::Body> body;
    scene::Collider collider{.optional = true};
    bool senses = false;
    bool has_shape = false;
  };

  void read_body(const Value& value);
  void read_collider(const Value& value);
  sim::physics::World& running() const;

  std::optional<Draft> draft_;
  std::vector<std::size_t> shapeless_;  ///< Colliders.
};

}  // namespace tripod::script
