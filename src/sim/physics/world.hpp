#pragma once

#include <span>

#include "scene/scene.hpp"
#include "tripod/report.hpp"

namespace tripod::sim::physics {

/// In events, whoever takes a colliding walk.
inline constexpr int the_walker = -1;

struct SensorEvent {
  int sensor = 0;  ///< A node.
  int body = 0;    ///< A node, or the_walker.
  bool entered = false;
};

/// In the world's axes.
struct Velocities {
  glm::dvec3 linear{0};
  glm::dvec3 angular{0};  ///< Radians a second.
};

/// What came of a frame of walking.
struct Stride {
  glm::dvec3 eye{0};
  double distance = 0;  ///< On the level.
  int obstacle = -1;    ///< The node that was last in the way.
  bool falling = false;
};

/// Totals since the world was made.
struct WorldCounts {
  std::uint64_t bodies = 0;
  std::uint64_t colliders = 0;
  std::uint64_t steps = 0;
  std::uint64_t contacts = 0;
  std::uint64_t sensor_events = 0;
};

/// A scene's physics, simulated. The same calls give the same bits, whatever else the process has simulated.
class World {
 public:
  /// `posed` is the scene as the simulation starts. A body that one of the animations moves is kinematic. With
  /// `all_meshes`, each visible mesh that no collider stands for gets a static one.
  World(const scene::Scene& posed, std::span<const int> animations, bool all_meshes);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// Takes what was done to the nodes, lets `seconds` pass, and moves the nodes of bodies. Returns whether any moved.
  bool step(scene::Scene& posed, double seconds);
  /// Walks `move` on the level. The first call puts the walker's eye at `start`.
  Stride walk(const glm::dvec3& start, const glm::dvec3& move, double seconds);

  /// These four act on the dynamic or kinematic body that carries the node, and throw if there is none.
  Velocities velocities(int node) const;
  void set_velocities(int node, const Velocities& velocities);
  /// At a point of the world, or else at the centre of mass.
  void apply_impulse(int node, const glm::dvec3& impulse, const std::optional<glm::dvec3>& at);
  void apply_angular_impulse(int node, const glm::dvec3& impulse);

  /// Those of the last step, and of the walking after it, in order.
  const std::vector<SensorEvent>& events() const;
  /// The bodies that are in a sensor. Throws if the node is not one.
  std::vector<int> inside(int sensor) const;

  /// The solid colliders or the sensors, where Bullet has them, or null if there are none. Each has the index of its
  /// node, and material 0 if static, 1 if dynamic, 2 if kinematic and 3 if a sensor. It is new only if they have moved.
  std::shared_ptr<const scene::Scene> drawing(bool sensors);
  std::vector<BodyReport> bodies(const scene::Scene& posed) const;
  std::vector<ColliderMismatch> mismatches(const scene::Scene& posed) const;
  const WorldCounts& counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tripod::sim::physics
