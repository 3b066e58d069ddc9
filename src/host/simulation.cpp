#include "host/simulation.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "scene/animation.hpp"
#include "scene/physics.hpp"
#include "sim/physics/models.hpp"

namespace tripod::host {
namespace {

/// The automatic camera looks ahead this many frames, or fewer if there are many bodies.
constexpr std::uint64_t rehearsed_frames = 60, rehearsed_body_frames = 6000;
constexpr double rehearsal_step = 1.0 / 30;
/// A walk is blocked while it covers less than this share of what it is asked to, and stuck once that has lasted.
constexpr double blocked_share = 0.1, stuck_seconds = 0.2;

void add_corners(const scene::Box& box, const glm::dmat4& at, auto& to) {
  for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
    const glm::dvec3 point = glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
    to.add(glm::dvec3(at * glm::dvec4(point, 1)));
  }
}

bool frames_itself(const Settings& settings) {
  return !settings.spawn && !settings.camera.from_file && !(settings.camera.eye && settings.camera.target);
}

std::string text_of(const glm::dvec3& point) { return formatted("{:.2f},{:.2f},{:.2f}", point.x, point.y, point.z); }

}  // namespace

Simulation::Simulation(const scene::Scene& posed, const std::vector<int>& animations, const Settings& settings,
                       const scene::Bounds& at_rest)
    : world_(posed, animations, settings.collide == Collide::meshes), framing_(at_rest) {
  // A scene of colliders alone can still be looked at.
  if (const auto colliders = framing_.empty() ? world_.drawing(false) : nullptr)
    framing_ = scene::scene_bounds(*colliders, {});
  extent_ = at_rest_ = framing_;
  find_carried(posed);
  if (!carried_.empty() && frames_itself(settings)) rehearse(posed, animations, settings.collide == Collide::meshes);
}

void Simulation::find_carried(const scene::Scene& posed) {
  if (world_.counts().bodies == 0) return;
  std::vector<bool> moves(posed.nodes.size());
  for (const scene::Body& body : posed.physics->bodies) moves[body.node] = body.kind != scene::BodyKind::fixed;
  std::map<const scene::Geometry*, scene::Box> boxes;
  for (const int node : posed.order) {
    if (const int parent = posed.nodes[node].parent; parent >= 0 && moves[parent]) moves[node] = true;
    sim::physics::Parts parts;
    if (moves[node]) sim::physics::add_drawn(parts, posed, node, glm::dmat4(1));
    if (!parts.empty()) carried_.emplace_back(node, scene::Box());
    for (const auto& [geometry, at] : parts) {
      const auto [entry, is_new] = boxes.try_emplace(geometry.get());
      if (is_new)
        for (const glm::vec3& position : geometry->positions) entry->second.add(glm::dvec3(position));
      add_corners(entry->second, at, carried_.back().second);
    }
  }
}

std::vector<scene::Box> Simulation::carried_boxes(const scene::Scene& posed) const {
  const scene::Placement placement = scene::place_nodes(posed);
  std::vector<scene::Box> boxes;
  for (const auto& [node, box] : carried_)
    if (placement.visible[node]) add_corners(box, placement.world[node], boxes.emplace_back());
  return boxes;
}

/// Simulates the start without scripts. A body that has dropped below all that could catch it is not followed.
void Simulation::rehearse(const scene::Scene& posed, const std::vector<int>& animations, bool all_meshes) {
  scene::Scene copy = posed;
  sim::physics::World rehearsal(copy, animations, all_meshes);
  const bool has_ground = world_.counts().colliders > world_.counts().bodies;
  std::vector<scene::Box> visited;
  scene::Box all = at_rest_;
  for (std::uint64_t frame = 1; frame <= std::min(rehearsed_frames, rehearsed_body_frames / carried_.size()); ++frame) {
    scene::animate(copy, animations, double(frame) * rehearsal_step);
    rehearsal.step(copy, rehearsal_step);
    for (const scene::Box& box : carried_boxes(copy)) {
      if (has_ground && box.max.y < at_rest_.min.y) continue;
      all.add(visited.emplace_back(box));
    }
  }
  if (all.radius() <= 1.02 * at_rest_.radius()) return;
  static_cast<scene::Box&>(framing_) = all;
  framing_.profile = scene::Profile(all);
  visited.push_back(at_rest_);
  for (const scene::Box& box : visited) add_corners(box, glm::dmat4(1), framing_.profile);
}

bool Simulation::step(scene::Scene& posed, double seconds) {
  if (!world_.step(posed, seconds)) return false;
  extent_ = at_rest_;
  for (const scene::Box& box : carried_boxes(posed)) extent_.add(box);
  return true;
}

glm::dvec3 Simulation::walk(std::uint32_t frame, const glm::dvec3& free_eye, double seconds) {
  if (frame < free_path_.size()) return stride_.eye;
  const glm::dvec3 move = free_path_.empty() ? glm::dvec3(0) : free_eye - free_path_.back();
  free_path_.resize(frame + 1, free_eye);
  stride_ = world_.walk(free_eye, move, seconds);
  note_progress(frame, glm::length(move), seconds);
  return stride_.eye;
}

void Simulation::retrace(const Simulation& other, std::uint32_t frame, double seconds) {
  if (frame < other.free_path_.size()) walk(frame, other.free_path_[frame], seconds);
}

void Simulation::note_progress(std::uint32_t frame, double asked, double seconds) {
  walked_.asked += asked;
  walked_.covered += stride_.distance;
  const Mark here{frame, stride_.eye, walked_.covered, stride_.obstacle};
  if (!stride_.falling || !on_ground_) on_ground_ = here;
  if (asked == 0) return;
  if (stride_.distance >= blocked_share * asked) {
    blocked_since_.reset();
    blocked_seconds_ = 0;
    return;
  }
  ++blocked_frames_;
  if (!blocked_since_) blocked_since_ = here;
  blocked_seconds_ += seconds;
  if (!stuck_ && blocked_seconds_ >= stuck_seconds) stuck_ = blocked_since_;
}

render::Counters Simulation::take_counters() {
  const sim::physics::WorldCounts now = world_.counts(), before = std::exchange(counted_, now);
  return {{"physics_bodies", now.bodies},
          {"physics_colliders", now.colliders},
          {"physics_steps", now.steps - before.steps},
          {"physics_contacts", now.contacts - before.contacts},
          {"sensor_events", now.sensor_events - before.sensor_events},
          {"walk_blocked_frames", std::exchange(blocked_frames_, 0)}};
}

PhysicsReport Simulation::report(const scene::Scene& posed, bool with_mismatches) const {
  PhysicsReport report{.bodies = world_.bodies(posed)};
  if (with_mismatches) report.mismatches = world_.mismatches(posed);
  if (!free_path_.empty()) report.walk = walked_;
  if (stuck_)
    std::tie(report.walk->stuck_at, report.walk->covered_until_stuck) = std::pair(stuck_->frame, stuck_->covered);
  return report;
}

std::vector<std::string> Simulation::warnings(const scene::Scene& posed) const {
  std::vector<std::string> warnings;
  if (stuck_) {
    const std::string against =
        stuck_->obstacle < 0 ? "" : " against " + sim::physics::describe_node(posed, stuck_->obstacle);
    warnings.push_back(formatted(
        "the walk got stuck{} in frame {}, after {:.2f} m, with the eye at {}; in all it covered {:.2f} m of {:.2f} m",
        against, stuck_->frame, stuck_->covered, text_of(stuck_->eye), walked_.covered, walked_.asked));
  }
  if (stride_.falling && stride_.eye.y < at_rest_.min.y) {
    warnings.push_back(
        formatted("the walk fell out of the scene after frame {} and {:.2f} m, from {}: no collider is under it "
                  "(--collide meshes "
                  "makes every mesh solid, and --collide none lets it float)",
                  on_ground_->frame, on_ground_->covered, text_of(on_ground_->eye)));
  }
  return warnings;
}

}  // namespace tripod::host
