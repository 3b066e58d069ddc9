#include "sim/physics/mismatch.hpp"

#include <algorithm>

#include "sim/physics/nearest.hpp"

namespace tripod::sim::physics {
namespace {

/// A collider's faces are sampled at least this many times along its diagonal.
constexpr double samples_across = 16;

/// A model and its colliders, in the world.
struct Group {
  Parts meshes;
  Parts colliders;
  std::vector<bool> convex;
};

class Solid {
 public:
  Solid(const Part& part, bool convex) : Solid(soup_of({part}), convex) {}

  /// 0 inside. An answer of `near_enough` or less may be too large.
  double distance(const glm::dvec3& point, double near_enough) const {
    const glm::dvec3 on = surface.to(point, near_enough);
    return center_ && glm::dot(point - on, *center_ - on) > 0 ? 0 : glm::length(point - on);
  }

  NearestPoint surface;

 private:
  Solid(const Soup& soup, bool convex) : surface(soup) {
    if (!convex) return;
    center_ = glm::dvec3(0);
    for (const glm::dvec3& point : soup.points) *center_ += point / static_cast<double>(soup.points.size());
  }

  std::optional<glm::dvec3> center_;  ///< A mesh collider has no inside.
};

void sample_faces(const NearestPoint& surface, const std::function<void(const glm::dvec3&)>& visit) {
  const double spacing = 2 * surface.box().radius() / samples_across;
  for (const auto& [a, b, c] : surface.triangles()) {
    const double longest = std::max({glm::length(b - a), glm::length(c - b), glm::length(a - c)});
    const int cuts = longest > spacing ? 2 * static_cast<int>(std::ceil(longest / spacing / 2)) : 1;
    for (int i = 0; i <= cuts; ++i)
      for (int j = 0; i + j <= cuts; ++j) visit(a + ((b - a) * double(i) + (c - a) * double(j)) / double(cuts));
  }
}

/// Whether the two have the same triangles, corner for corner, but for rounding. A mesh collider usually has.
bool is_copy(const Soup& mesh, const Soup& collider) {
  if (mesh.indices.size() != collider.indices.size()) return false;
  scene::Box box;
  for (const glm::dvec3& point : mesh.points) box.add(point);
  const double rounding = std::min(1e-4 * box.radius(), 1e-3);
  return std::ranges::equal(mesh.indices, collider.indices, [&](std::uint32_t own, std::uint32_t other) {
    return glm::length(mesh.points[own] - collider.points[other]) <= rounding;
  });
}

/// Zeros, if they agree.
ColliderMismatch measure(const Group& group) {
  const Soup mesh = soup_of(group.meshes);
  if (!std::ranges::contains(group.convex, true) && is_copy(mesh, soup_of(group.colliders))) return {};
  const NearestPoint skin(mesh);
  std::vector<Solid> solids;
  solids.reserve(group.colliders.size());
  for (std::size_t i = 0; i < group.colliders.size(); ++i) solids.emplace_back(group.colliders[i], group.convex[i]);
  const double tolerance = std::min(0.04 * skin.box().radius(), 0.05), nothing = tolerance / 10;

  // A search may stop at any point that is within the greatest distance so far.
  double outside = nothing, away = nothing;
  for (const glm::dvec3& point : mesh.points) {
    double least = INFINITY;
    for (auto solid = solids.begin(); solid != solids.end() && least > outside; ++solid)
      least = std::min(least, solid->distance(point, outside));
    outside = std::max(outside, least);
  }
  for (const Solid& solid : solids) {
    sample_faces(solid.surface, [&](const glm::dvec3& point) {
      const double distance = glm::length(skin.to(point, away) - point);
      const auto buries = [&](const Solid& other) {
        return &other != &solid && other.distance(point, nothing) <= nothing;
      };
      if (distance > away && std::ranges::none_of(solids, buries)) away = distance;
    });
  }
  if (std::max(outside, away) <= tolerance) return {};
  return {.distance = std::max(outside, away),
          .mesh_outside = outside > nothing ? outside : 0,
          .collider_away = away > nothing ? away : 0};
}

/// By the node that each model hangs from: a collider's own, if it or a node under it has a mesh; else its parent, if
/// that has one; else its body's.
std::map<int, Group> group_models(const Rig& rig, const scene::Scene& scene, const scene::Placement& placement) {
  std::vector<bool> has_body(scene.nodes.size()), senses(scene.nodes.size()), has_model(scene.nodes.size());
  for (const scene::Body& body : rig.physics().bodies) has_body[body.node] = true;
  for (const scene::Collider& collider : rig.physics().colliders)
    if (collider.sensor >= 0) senses[collider.node] = true;
  for (auto node = scene.order.rbegin(); node != scene.order.rend(); ++node) {
    if (scene.nodes[*node].mesh >= 0 && placement.visible[*node]) has_model[*node] = true;
    if (const int parent = scene.nodes[*node].parent; parent >= 0 && has_model[*node] && !has_body[*node])
      has_model[parent] = true;
  }

  std::map<int, Group> groups;
  for (const Actor& actor : rig.actors()) {
    if (actor.family == Family::sensor) continue;
    actor.each_held([&](const Piece& piece, const btTransform& at) {
      if (piece.placed.shape->surface()->indices.empty()) return;
      int owner = piece.collider->node;
      const int parent = scene.nodes[owner].parent;
      if (!has_model[owner] && !has_body[owner])
        owner = parent >= 0 && scene.nodes[parent].mesh >= 0 ? parent : actor.node;
      groups[owner].colliders.push_back({piece.placed.shape->surface(), to_glm(at)});
      groups[owner].convex.push_back(piece.placed.shape->convex());
    });
  }

  std::vector<Group*> group_of(scene.nodes.size());
  for (const int node : scene.order) {
    const int parent = scene.nodes[node].parent;
    if (parent >= 0 && !has_body[node] && !senses[node]) group_of[node] = group_of[parent];
    if (const auto own = groups.find(node); own != groups.end()) group_of[node] = &own->second;
    if (group_of[node] && placement.visible[node])
      add_drawn(group_of[node]->meshes, scene, node, placement.world[node]);
  }
  return groups;
}

}  // namespace

std::vector<ColliderMismatch> find_mismatches(const Rig& rig, const scene::Scene& scene) {
  const scene::Placement placement = scene::place_nodes(scene);
  std::map<Hash, ColliderMismatch> measured;
  std::vector<ColliderMismatch> found;
  for (auto& [node, group] : group_models(rig, scene, placement)) {
    if (group.meshes.empty()) continue;
    const glm::dmat4 to_frame = to_glm(rigid_part(placement.world[node]).inverse());
    group.meshes = settled(std::move(group.meshes), to_frame);
    group.colliders = settled(std::move(group.colliders), to_frame);
    const auto [entry, is_new] =
        measured.try_emplace(identity_of(group.meshes).then(identity_of(group.colliders).hex()));
    if (is_new) entry->second = measure(group);
    if (entry->second.distance == 0) continue;
    ColliderMismatch& mismatch = found.emplace_back(entry->second);
    mismatch.node = node;
    mismatch.name = scene.nodes[node].name;
  }
  std::ranges::stable_sort(found, std::greater(), &ColliderMismatch::distance);
  return found;
}

}  // namespace tripod::sim::physics
