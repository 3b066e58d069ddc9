#pragma once

#include "scene/scene.hpp"

// What a scene says of its bodies and colliders. sim/physics simulates it.
namespace tripod::scene {

/// Centred on the origin of its node, with +Y as its axis.
struct ColliderShape {
  enum class Kind { box, sphere, capsule, convex, mesh, cylinder, plane };
  /// Where a hull or a mesh gets its triangles, and what a simple shape is fitted to.
  enum class Source {
    model,    ///< The collider's node and those under it, but for any with a body or a collider of their own.
    node,     ///< The collider's node alone.
    subtree,  ///< The node `index` and all under it, without that node's own transform.
    mesh,     ///< The mesh `index`.
  };
  Kind kind = Kind::box;
  Source source = Source::model;
  int index = -1;
  // A dimension that is left out is fitted. If all are, so is the centre.
  std::optional<glm::dvec3> size;
  std::optional<glm::dvec2> radii;  ///< Top and bottom.
  std::optional<double> height;     ///< A capsule's is between the centres of its ends.
  glm::dmat4 offset{1};
};

/// How two surfaces' values make one. Of two rules, the earlier holds.
enum class Combine { average, minimum, maximum, multiply, unspecified };

struct PhysicsMaterial {
  double static_friction = 0.6;
  double dynamic_friction = 0.6;
  double restitution = 0;
  Combine friction_combine = Combine::unspecified;
  Combine restitution_combine = Combine::unspecified;
};

struct CollisionFilter {
  std::vector<std::string> systems;
  std::optional<std::vector<std::string>> only_with;
  std::vector<std::string> not_with;
};

/// Whether each of two filters lets the other in. Null is a collider of no system, which lets all in.
bool may_collide(const CollisionFilter* a, const CollisionFilter* b);

/// It moves with the nearest body at or above its node. With none, it is static.
struct Collider {
  int node = 0;
  ColliderShape shape;
  PhysicsMaterial material;
  std::shared_ptr<const CollisionFilter> filter;
  int sensor = -1;        ///< If it only senses, the node that its events name.
  bool optional = false;  ///< Nobody asked for it by name, so it is left out if its model has no triangles.
};

enum class BodyKind { fixed, dynamic, kinematic };

struct Body {
  int node = 0;
  BodyKind kind = BodyKind::dynamic;
  // What is left out comes from the colliders. A mass or a moment of 0 is infinite.
  std::optional<double> mass;
  std::optional<glm::dvec3> center_of_mass;
  std::optional<glm::dvec3> inertia;
  glm::dquat inertia_axes{1, 0, 0, 0};
  glm::dvec3 velocity{0};
  glm::dvec3 spin{0};           ///< Radians a second.
  bool local_velocity = false;  ///< Those two are along the node's axes instead of the world's.
  double gravity_factor = 1;
  double damping = 0;  ///< The rate at which both velocities decay, per second.
};

/// Limits how the frame of `other` may move in that of `node`.
struct Joint {
  int node = 0;
  int other = 0;
  /// The least and the greatest along X, Y and Z, then in radians about them. An axis with none is free.
  std::array<std::optional<glm::dvec2>, 6> limits;
  bool collide = false;  ///< Whether the two bodies still collide with each other.
};

/// Whoever takes a colliding walk. Lengths are in metres.
struct Physique {
  double radius = 0.3;
  double height = 1.8;
  double eye = 1.6;
  double step = 0.35;  ///< The highest ledge that it climbs.
  double slope = 50;   ///< The steepest that it stands on, in degrees.
};

/// A node has at most one body, one solid collider and one that senses. All are nodes of Scene::order.
struct Physics {
  std::vector<Body> bodies;
  std::vector<Collider> colliders;
  std::vector<Joint> joints;
  glm::dvec3 gravity{0, -9.81, 0};
  double rate = 240;  ///< The fewest steps a second.
  Physique walker;
};

/// The scene's own physics, to add to: made if it has none, and copied if other scenes share it.
Physics& edit_physics(Scene& scene);

/// Appends the bodies, colliders and joints of `part`, whose nodes and meshes begin at those indices in `whole`.
void append_physics(Scene& whole, const Scene& part, int first_node, int first_mesh);

}  // namespace tripod::scene
