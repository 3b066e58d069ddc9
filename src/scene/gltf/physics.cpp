// KHR_physics_rigid_bodies and KHR_implicit_shapes. docs/physics.md names the drafts.
#include "scene/physics.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

#include "base/format.hpp"
#include "scene/gltf/sections.hpp"

namespace tripod::scene::gltf {
namespace {

using Kind = ColliderShape::Kind;

constexpr std::string_view extension = "KHR_physics_rigid_bodies";
/// Stands in for a side or a limit that has no end.
constexpr double endless = 1e4;

double non_negative(Json json, double fallback) {
  const double value = json.number_or(fallback);
  if (value < 0) json.refuse("cannot be negative");
  return value;
}

double positive(Json json, double fallback) {
  const double value = json.number_or(fallback);
  if (value <= 0) json.refuse("must be above 0");
  return value;
}

glm::dvec3 vector_or(Json json, glm::dvec3 value) {
  json.read(std::span(glm::value_ptr(value), 3));
  return value;
}

std::vector<std::string> names_in(Json list) {
  std::vector<std::string> names;
  for (const Json json : list.items()) names.emplace_back(json.text());
  return names;
}

std::shared_ptr<const CollisionFilter> read_filter(Json json) {
  CollisionFilter filter{.systems = names_in(json["collisionSystems"]),
                         .not_with = names_in(json["notCollideWithSystems"])};
  if (const Json only = json["collideWithSystems"]) filter.only_with = names_in(only);
  return std::make_shared<const CollisionFilter>(std::move(filter));
}

Body read_motion(Json json, int node) {
  Body body{.node = node,
            .kind = json["isKinematic"].boolean_or(false) ? BodyKind::kinematic : BodyKind::dynamic,
            .velocity = vector_or(json["linearVelocity"], {}),
            .spin = vector_or(json["angularVelocity"], {}),
            .local_velocity = true,
            .gravity_factor = json["gravityFactor"].number_or(1)};
  if (json["mass"]) body.mass = non_negative(json["mass"], 0);
  if (const Json center = json["centerOfMass"]) body.center_of_mass = vector_or(center, {});
  if (const Json moments = json["inertiaDiagonal"]) {
    body.inertia = vector_or(moments, {});
    for (const Json moment : moments.items()) non_negative(moment, 0);
  }
  std::array<double, 4> xyzw{0, 0, 0, 1};
  json["inertiaOrientation"].read(std::span<double>(xyzw));
  body.inertia_axes = unit_quaternion(xyzw);
  return body;
}

class Reader {
 public:
  Reader(const Source& source, const Scene& scene)
      : notes_(source.notes), scene_(scene), nodes_(source.root["nodes"].items()) {
    const Json root = source.root.extension(extension);
    for (const Json json : source.root.extension("KHR_implicit_shapes")["shapes"].items())
      shapes_.push_back(read_shape(json));
    for (const Json json : root["physicsMaterials"].items()) materials_.push_back(read_material(json));
    for (const Json json : root["collisionFilters"].items()) filters_.push_back(read_filter(json));
    for (const Json json : root["physicsJoints"].items()) joints_.push_back(read_limits(json));
  }

  Physics read() && {
    for (const int node : scene_.order) {
      const Json json = nodes_[node].extension(extension);
      if (const Json motion = json["motion"]) physics_.bodies.push_back(read_motion(motion, node));
      if (const Json collider = json["collider"]) add_collider(collider, node, -1);
      if (const Json trigger = json["trigger"]) add_trigger(trigger, node);
      if (const Json joint = json["joint"]) add_joint(joint, node);
    }
    return std::move(physics_);
  }

 private:
  void ignore(Json json, std::string message) { notes_.add({"ignored_physics", json, std::move(message)}); }

  std::optional<ColliderShape> read_shape(Json json) {
    const std::string_view type = json["type"].text();
    const Json own = json[type];
    if (type == "sphere") return {{.kind = Kind::sphere, .radii = glm::dvec2(positive(own["radius"], 0.5))}};
    if (type == "box") {
      for (const Json side : own["size"].items()) positive(side, 1);
      return {{.kind = Kind::box, .size = vector_or(own["size"], glm::dvec3(1))}};
    }
    if (type == "plane") {
      const glm::dvec3 size(positive(own["sizeX"], endless), 0, positive(own["sizeZ"], endless));
      return {{.kind = Kind::plane, .size = size}};
    }
    if (type != "capsule" && type != "cylinder") {
      ignore(json["type"], formatted("a {:?} is not supported, so the colliders of that shape are left out", type));
      return std::nullopt;
    }
    const glm::dvec2 radii(non_negative(own["radiusTop"], 0.25), non_negative(own["radiusBottom"], 0.25));
    if (radii == glm::dvec2(0)) own.refuse("one of the radii must be above 0");
    if (type == "capsule") return {{.kind = Kind::capsule, .radii = radii, .height = non_negative(own["height"], 0.5)}};
    return {{.kind = Kind::cylinder, .radii = radii, .height = positive(own["height"], 0.5)}};
  }

  Combine read_combine(Json json) {
    constexpr std::string_view names[] = {"average", "minimum", "maximum", "multiply"};
    const auto* const found = std::ranges::find(names, json.text_or(""));
    if (json && found == std::end(names)) ignore(json, "is not average, minimum, maximum or multiply, and is ignored");
    return static_cast<Combine>(found - names);
  }

  PhysicsMaterial read_material(Json json) {
    const PhysicsMaterial usual;
    return {.static_friction = non_negative(json["staticFriction"], usual.static_friction),
            .dynamic_friction = non_negative(json["dynamicFriction"], usual.dynamic_friction),
            .restitution = non_negative(json["restitution"], usual.restitution),
            .friction_combine = read_combine(json["frictionCombine"]),
            .restitution_combine = read_combine(json["restitutionCombine"])};
  }

  void read_limit(Json json, Joint& joint) {
    const auto ignore_limit = [&](Json where, std::string message) {
      notes_.add({"ignored_joint_parts", where, std::move(message)});
    };
    const bool angular = !json["linearAxes"];
    const Json list = json[angular ? "angularAxes" : "linearAxes"];
    if (!list) json.refuse("has neither linearAxes nor angularAxes");
    const std::vector<Json> axes = list.items();
    const double far = angular ? std::numbers::pi : endless;
    glm::dvec2 range(json["min"].number_or(-far), json["max"].number_or(far));
    if (range.x > range.y) json["min"].refuse("is above max");
    if (axes.size() > 1) {
      if (range.y > 0) return ignore_limit(json, "a cone or a distance is not supported, so the limit does not hold");
      range = {0, 0};
    }
    if (json["stiffness"]) ignore_limit(json["stiffness"], "soft limits are not supported, so the limit is hard");
    for (const Json axis : axes) joint.limits[(angular ? 3 : 0) + axis.index(3, "axes")] = range;
  }

  Joint read_limits(Json json) {
    Joint joint;
    for (const Json limit : json["limits"].items()) read_limit(limit, joint);
    for (const Json drive : json["drives"].items())
      notes_.add({"ignored_joint_parts", drive, "drives are not supported, so nothing turns or pushes the joint"});
    return joint;
  }

  std::optional<ColliderShape> read_geometry(Json json) {
    if (const Json shape = json["shape"]) return shapes_[shape.index(shapes_.size(), "shapes")];
    ColliderShape shape{.kind = json["convexHull"].boolean_or(false) ? Kind::convex : Kind::mesh};
    if (const Json mesh = json["mesh"]) {
      shape.source = ColliderShape::Source::mesh;
      shape.index = mesh.index(scene_.meshes.size(), "meshes");
    } else if (const Json reference = json["node"]) {
      shape.source = ColliderShape::Source::subtree;
      shape.index = reference.index(nodes_.size(), "nodes");
      if (const Node& node = scene_.nodes[shape.index]; node.skin >= 0 || !node.weights.empty())
        ignore(reference, "a collider is not skinned or morphed, and keeps the mesh's rest pose");
    } else {
      ignore(json, "names no shape, node or mesh, so the collider is left out");
      return std::nullopt;
    }
    return shape;
  }

  void add_collider(Json json, int node, int sensor) {
    // Earlier drafts have the geometry's members on the collider itself.
    const std::optional<ColliderShape> shape = read_geometry(json["geometry"] ? json["geometry"] : json);
    if (!shape) return;
    Collider collider{.node = node, .shape = *shape, .sensor = sensor};
    if (const Json material = json["physicsMaterial"])
      collider.material = materials_[material.index(materials_.size(), "physicsMaterials")];
    if (const Json filter = json["collisionFilter"])
      collider.filter = filters_[filter.index(filters_.size(), "collisionFilters")];
    physics_.colliders.push_back(std::move(collider));
  }

  /// Parents come first, so a compound trigger is met before its parts.
  void add_trigger(Json json, int node) {
    const int sensor = part_of_.try_emplace(node, node).first->second;
    for (const Json part : json["nodes"].items()) part_of_[part.index(nodes_.size(), "nodes")] = sensor;
    if (!json["nodes"]) add_collider(json, node, sensor);
  }

  void add_joint(Json json, int node) {
    Joint& joint = physics_.joints.emplace_back(joints_[json["joint"].index(joints_.size(), "physicsJoints")]);
    joint.node = node;
    joint.other = json["connectedNode"].index(nodes_.size(), "nodes");
    joint.collide = json["enableCollision"].boolean_or(false);
  }

  Notes& notes_;
  const Scene& scene_;
  std::vector<Json> nodes_;
  std::vector<std::optional<ColliderShape>> shapes_;
  std::vector<PhysicsMaterial> materials_;
  std::vector<std::shared_ptr<const CollisionFilter>> filters_;
  std::vector<Joint> joints_;
  std::map<int, int> part_of_;
  Physics physics_;
};

}  // namespace

void read_physics(const Source& source, Scene& scene) {
  if (!std::ranges::contains(scene.extensions, extension) && !source.root.extension(extension) &&
      !source.root.extension("KHR_implicit_shapes")) {
    return;
  }
  Physics physics = Reader(source, scene).read();
  if (!physics.bodies.empty() || !physics.colliders.empty()) edit_physics(scene) = std::move(physics);
}

}  // namespace tripod::scene::gltf
