#pragma once

#include "host/stage.hpp"
#include "sim/physics/world.hpp"

namespace tripod::host {

/// A stage's physics: the world, the walk through it, the room that its bodies take, and what the report says of them.
class Simulation {
 public:
  /// `posed` is the scene at time 0, and `at_rest` its bounds without physics.
  Simulation(const scene::Scene& posed, const std::vector<int>& animations, const Settings& settings,
             const scene::Bounds& at_rest);

  sim::physics::World& world() { return world_; }
  /// Returns whether any node moved.
  bool step(scene::Scene& posed, double seconds);

  /// What an automatic camera takes in: the scene, and where its bodies go in their first seconds.
  const scene::Bounds& framing() const { return framing_; }
  /// The scene, with its bodies where they are now.
  const scene::Box& extent() const { return extent_; }

  /// Takes the eye of a walk that nothing stops, and returns that of one that collides. Frames come in order, and a
  /// frame that comes again changes nothing.
  glm::dvec3 walk(std::uint32_t frame, const glm::dvec3& free_eye, double seconds);
  /// Takes that frame of another simulation's walk, if it had one.
  void retrace(const Simulation& other, std::uint32_t frame, double seconds);

  /// What has been counted since the last call.
  render::Counters take_counters();
  PhysicsReport report(const scene::Scene& posed, bool with_mismatches) const;
  /// Of a walk that got stuck, or fell off.
  std::vector<std::string> warnings(const scene::Scene& posed) const;

 private:
  /// Where a walk was, as something began.
  struct Mark {
    std::uint32_t frame = 0;
    glm::dvec3 eye{0};
    double covered = 0;
    int obstacle = -1;
  };

  void find_carried(const scene::Scene& posed);
  /// The box around each mesh that a body carries.
  std::vector<scene::Box> carried_boxes(const scene::Scene& posed) const;
  void rehearse(const scene::Scene& posed, const std::vector<int>& animations, bool all_meshes);
  void note_progress(std::uint32_t frame, double asked, double seconds);

  sim::physics::World world_;
  std::vector<std::pair<int, scene::Box>> carried_;  ///< Nodes, each with the box of its mesh.
  scene::Bounds framing_;
  scene::Box at_rest_, extent_;
  sim::physics::WorldCounts counted_;

  std::vector<glm::dvec3> free_path_;  ///< By frame.
  sim::physics::Stride stride_;
  WalkReport walked_;
  std::optional<Mark> blocked_since_, stuck_, on_ground_;
  double blocked_seconds_ = 0;
  std::uint64_t blocked_frames_ = 0;
};

/// What the stage's automatic camera takes in.
inline const scene::Bounds& framing_of(const Stage& stage) {
  return stage.simulation() ? stage.simulation()->framing() : stage.bounds();
}

}  // namespace tripod::host
