// Branch and bound: a box around each part of the scene comes cheaply from a matrix, and vertices are only measured
// where that box reaches beyond what is known so far.
#include "scene/bounds.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/error.hpp"
#include "scene/animation.hpp"
#include "scene/skinning.hpp"
#include "scene/splats.hpp"

namespace tripod::scene {
namespace {

constexpr std::int64_t vertex_budget = 6'000'000;  // On top of two passes over each geometry.
constexpr std::size_t pose_budget = 400'000;       // Nodes, joints, channels and parts, summed over all poses.
constexpr std::size_t fewest_poses = 9;
constexpr std::int64_t profile_budget = 200'000;    // Vertices, on top of one pass over each geometry.
constexpr std::size_t moving_part_budget = 10'000;  // A moving part's share of that, over all poses.
constexpr std::size_t facing_parts = 256;
constexpr std::size_t facing_triangles = 32;  // Of each part.

Box bounds_of(std::span<const glm::vec3> points) {
  if (points.empty()) return {glm::dvec3(0), glm::dvec3(0)};
  glm::vec3 low = points[0];
  glm::vec3 high = low;
  for (const glm::vec3& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
  return {low, high};
}

bool encloses(const Box& outer, const Box& inner) {
  return glm::all(glm::lessThanEqual(outer.min, inner.min)) && glm::all(glm::lessThanEqual(inner.max, outer.max));
}

void add_scaled(Box& sum, const glm::dvec3& low, const glm::dvec3& high) {
  sum.min += glm::min(low, high);
  sum.max += glm::max(low, high);
}

Box transformed(const Box& box, const glm::dmat4& matrix) {
  Box result{matrix[3], matrix[3]};
  for (int axis = 0; axis < 3; ++axis) add_scaled(result, matrix[axis] * box.min[axis], matrix[axis] * box.max[axis]);
  return result;
}

// Whether a tight box stays tight under it.
bool keeps_axes(const glm::dmat4& m) {
  return std::ranges::all_of(std::array{0, 1, 2},
                             [&](int r) { return (m[0][r] != 0) + (m[1][r] != 0) + (m[2][r] != 0) < 2; });
}

// A skinned vertex lies between the places its joints would each put it, so within the boxes of their reaches.
struct Reach {
  Box box;
  std::vector<std::uint32_t> vertices;
};

struct Shape {
  Box box;
  std::vector<Box> displacements;  // By morph target.
  std::vector<Reach> reaches;      // By joint; worked out when first skinned.
};

// Vertices that move as one: an instance of a primitive, or the reach of one joint.
struct Part {
  const Primitive* primitive;
  const Node* node;
  glm::dmat4 matrix;
  Box local_box;
  Box box;
  const Reach* reach = nullptr;

  const Geometry& geometry() const { return *primitive->geometry; }
  std::size_t size() const { return reach ? reach->vertices.size() : geometry().positions.size(); }
  bool operator==(const Part&) const = default;
};

// The nodes with meshes, split by whether the animations can change where their vertices are.
struct Cast {
  std::vector<int> still;
  std::vector<int> moving;
};

class Measure {
 public:
  explicit Measure(const Scene& scene) : scene_(scene), joints_(scene.skins.size()) {}

  const Box& bounds() const { return bounds_; }

  /// Adds these nodes as the scene now poses them, and returns the number of parts that they have.
  std::size_t add(std::span<const int> nodes) {
    if (nodes.empty()) return 0;
    const Placement placement = place();

    // Taking the outermost parts first lets most of the others be passed over.
    std::array<std::optional<Part>, 6> outermost;
    std::size_t parts = 0;
    for_each_part(nodes, placement, [&](const Part& part) {
      ++parts;
      for (int axis = 0; axis < 3; ++axis) {
        if (auto& low = outermost[axis]; !low || part.box.min[axis] < low->box.min[axis]) low = part;
        if (auto& high = outermost[axis + 3]; !high || part.box.max[axis] > high->box.max[axis]) high = part;
      }
    });
    if (parts == 0) return 0;
    for (std::size_t i = 0; i < outermost.size(); ++i) {
      if (!std::ranges::contains(std::span(outermost).first(i), outermost[i])) measure(*outermost[i]);
    }
    for_each_part(nodes, placement, [&](const Part& part) {
      if (!encloses(bounds_, part.box) && !std::ranges::contains(outermost, part)) measure(part);
    });
    return parts;
  }

  /// Adds these nodes to the profile, in one of so many poses.
  void trace(std::span<const int> nodes, Profile& profile, std::size_t poses) {
    if (nodes.empty()) return;
    for_each_part(nodes, place(), [&](const Part& part) {
      if (profile.encloses(part.box)) return;
      if (trace_budget_ > 0 && (poses == 1 || part.size() * poses <= moving_part_budget)) {
        select_morphs(part);
        trace_budget_ -= add_vertices(part, profile);
        return;
      }
      for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 high(corner & 1, corner & 2, corner & 4);
        profile.add(part.matrix * glm::dvec4(glm::mix(part.local_box.min, part.local_box.max, high), 1));
      }
    });
  }

  /// Bounds::facing, from a sample of the triangles.
  glm::dvec3 facing(const Cast& cast) {
    glm::dvec3 sum(0);
    double area = 0;
    std::size_t parts = 0;
    const auto add_sample = [&](const Part& part) {
      const Geometry& geometry = part.geometry();
      if (++parts > facing_parts || geometry.topology != Topology::triangles) return;
      const glm::dmat3 basis(part.matrix);
      const double side =
          scene_.materials[part.primitive->material].double_sided ? 0 : glm::sign(glm::determinant(basis));
      const std::size_t count = geometry.indices.size() / 3, stride = count / facing_triangles | 1;
      for (std::size_t i = 0; i < count; i += stride) {
        const auto corner = [&](int c) { return basis * glm::dvec3(geometry.positions[geometry.indices[3 * i + c]]); };
        const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) * double(stride);
        sum += normal * side;
        area += glm::length(normal);
      }
    };
    const Placement placement = place();
    for (const std::vector<int>* nodes : {&cast.still, &cast.moving})
      for_each_part(std::span(*nodes).first(std::min(nodes->size(), facing_parts)), placement, add_sample);
    return area > 0 && std::isfinite(area) ? sum / area : glm::dvec3(0);
  }

 private:
  Placement place() {
    Placement placement = place_nodes(scene_);
    for (std::size_t skin = 0; skin < joints_.size(); ++skin)
      joints_[skin] = joint_matrices(scene_.skins[skin], placement);
    return placement;
  }

  Shape& shape_of(const Geometry& geometry) {
    const auto [entry, is_new] = shapes_.try_emplace(&geometry);
    Shape& shape = entry->second;
    if (!is_new) return shape;
    shape.box = bounds_of(geometry.positions);
    for (const MorphTarget& target : geometry.morph_targets) shape.displacements.push_back(bounds_of(target.positions));
    budget_ += 2 * std::ssize(geometry.positions);
    trace_budget_ += std::ssize(geometry.positions);
    return shape;
  }

  static void find_reaches(const Geometry& geometry, Shape& shape) {
    for (std::size_t i = 0; i < geometry.influences.size(); ++i) {
      const auto [joint, weight] = geometry.influences[i];
      if (weight == 0) continue;
      const std::uint32_t vertex = i / geometry.influences_per_vertex;
      if (joint >= shape.reaches.size()) shape.reaches.resize(joint + 1);
      shape.reaches[joint].box.add(geometry.positions[vertex]);
      shape.reaches[joint].vertices.push_back(vertex);
    }
  }

  void for_each_part(std::span<const int> nodes, const Placement& placement, const auto& visit) {
    for (const int index : nodes) {
      const Node& node = scene_.nodes[index];
      if (!placement.visible[index]) continue;
      for (const Primitive& primitive : scene_.meshes[node.mesh].primitives) {
        for_each_part(node, placement.world[index], primitive, visit);
      }
    }
  }

  void for_each_part(const Node& node, const glm::dmat4& world, const Primitive& primitive, const auto& visit) {
    const Geometry& geometry = *primitive.geometry;
    if (geometry.positions.empty()) return;
    Shape& shape = shape_of(geometry);
    Box morph{glm::dvec3(0), glm::dvec3(0)};
    for (std::size_t target = 0; target < shape.displacements.size(); ++target) {
      const double weight = node.weights[target];
      add_scaled(morph, shape.displacements[target].min * weight, shape.displacements[target].max * weight);
    }
    const auto emit = [&](const Box& box, const glm::dmat4& matrix, const Reach* reach = nullptr) {
      const Box morphed{box.min + morph.min, box.max + morph.max};
      visit(Part{&primitive, &node, matrix, morphed, transformed(morphed, matrix), reach});
    };
    if (node.skin >= 0 && geometry.influences_per_vertex > 0) {
      if (shape.reaches.empty()) find_reaches(geometry, shape);
      for (std::size_t joint = 0; joint < shape.reaches.size(); ++joint) {
        const Reach& reach = shape.reaches[joint];
        if (!reach.vertices.empty()) emit(reach.box, joints_[node.skin][joint], &reach);
      }
    } else if (node.instances) {
      for (const glm::dmat4& instance : *node.instances) emit(shape.box, world * instance);
    } else {
      emit(shape.box, world);
    }
  }

  glm::dvec3 posed(const Part& part, std::size_t vertex) const {
    const Geometry& geometry = part.geometry();
    glm::dvec4 position(geometry.positions[vertex], 1);
    for (const auto& [displacements, weight] : morphs_) position += glm::dvec4(displacements[vertex], 0) * weight;
    if (!part.reach) return part.matrix * position;
    glm::dvec4 sum(0);
    double total = 0;  // Weights sum to 1 only as floats, which would show far from the origin.
    for (std::size_t i = 0; i < geometry.influences_per_vertex; ++i) {
      const auto [joint, weight] = geometry.influences[vertex * geometry.influences_per_vertex + i];
      if (weight != 0) sum += joints_[part.node->skin][joint] * position * double{weight};
      total += weight;
    }
    return sum / total;
  }

  void select_morphs(const Part& part) {
    morphs_.clear();
    for (std::size_t target = 0; target < part.geometry().morph_targets.size(); ++target) {
      const std::vector<glm::vec3>& displacements = part.geometry().morph_targets[target].positions;
      const float weight = part.node->weights[target];
      if (weight != 0 && !displacements.empty()) morphs_.emplace_back(displacements.data(), weight);
    }
  }

  /// Returns the cost.
  std::int64_t add_vertices(const Part& part, auto& to) const {
    const std::size_t count = part.size();
    for (std::size_t i = 0; i < count; ++i) to.add(posed(part, part.reach ? part.reach->vertices[i] : i));
    return static_cast<std::int64_t>(count * (1 + morphs_.size() + (part.reach ? 3 : 0)));
  }

  void measure(const Part& part) {
    if (encloses(bounds_, part.box)) return;
    select_morphs(part);
    if (budget_ <= 0 || (!part.reach && morphs_.empty() && keeps_axes(part.matrix))) return bounds_.add(part.box);
    Box found;
    budget_ -= add_vertices(part, found);
    bounds_.add(found);
  }

  const Scene& scene_;
  std::unordered_map<const Geometry*, Shape> shapes_;
  std::vector<std::vector<glm::dmat4>> joints_;              // By skin.
  std::vector<std::pair<const glm::vec3*, double>> morphs_;  // Those in effect on the part being measured.
  std::int64_t budget_ = vertex_budget;
  std::int64_t trace_budget_ = profile_budget;
  Box bounds_;
};

Cast cast_of(const Scene& scene, std::span<const Channel* const> channels) {
  std::vector<bool> moves(scene.nodes.size());
  for (const Channel* channel : channels) moves[channel->target.index] = true;
  Cast cast;
  for (const int index : scene.order) {
    const Node& node = scene.nodes[index];
    if (node.parent >= 0 && moves[node.parent]) moves[index] = true;
    const bool moving = moves[index] || (node.skin >= 0 && !channels.empty());
    if (node.mesh >= 0) (moving ? cast.moving : cast.still).push_back(index);
  }
  return cast;
}

// At most `most` times after 0: the keys, where straight moves turn, and an even spread for what curves between them.
std::vector<double> sample_times(std::span<const Channel* const> channels, std::size_t most) {
  std::vector<const std::vector<float>*> lists;
  for (const Channel* channel : channels) lists.push_back(channel->times.get());
  std::ranges::sort(lists);
  lists.erase(std::ranges::unique(lists).begin(), lists.end());
  std::vector<float> keys;
  for (const std::vector<float>* list : lists) keys.insert(keys.end(), list->begin(), list->end());
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());

  const std::size_t key_count = std::min(keys.size(), most - most / 4);
  const std::size_t spread = std::min<std::size_t>(most - key_count, 240);
  std::vector<double> times;
  for (std::size_t i = 1; i <= key_count; ++i) times.push_back(keys[i * keys.size() / key_count - 1]);
  for (std::size_t i = 0; i < spread; ++i) times.push_back(keys.back() * (double(i) + 0.5) / double(spread));
  return times;
}

}  // namespace

Bounds scene_bounds(const Scene& scene, std::span<const int> chosen) {
  if (count_splats(scene).splats > 0) return scene_bounds(with_splats_outlined(scene), chosen);
  std::vector<const Channel*> channels;
  for (const int index : chosen) {
    for (const Channel& channel : scene.animations[index]->channels) {
      if (channel.target.is_node()) channels.push_back(&channel);
    }
  }
  const Cast cast = cast_of(scene, channels);
  std::optional<Scene> posed;
  if (!cast.moving.empty()) animate(posed.emplace(scene), chosen, 0);
  Measure measure(posed ? *posed : scene);
  const glm::dvec3 facing = measure.facing(cast);
  measure.add(cast.still);
  std::vector<double> times;
  if (posed) {
    std::size_t cost = measure.add(cast.moving) + scene.nodes.size();
    for (const Skin& skin : scene.skins) cost += skin.joints.size();
    for (const int index : chosen) cost += scene.animations[index]->channels.size();
    times = sample_times(channels, std::max(pose_budget / cost, fewest_poses));
    for (const double time : times) {
      animate(*posed, chosen, time);
      measure.add(cast.moving);
    }
    times.push_back(0);
  }
  if (!std::isfinite(measure.bounds().radius())) fail("the scene's transforms carry its vertices out to infinity");

  Bounds bounds{measure.bounds(), Profile(measure.bounds()), facing};
  measure.trace(cast.still, bounds.profile, 1);
  for (const double time : times) {
    animate(*posed, chosen, time);
    measure.trace(cast.moving, bounds.profile, times.size());
  }
  return bounds;
}

}  // namespace tripod::scene
