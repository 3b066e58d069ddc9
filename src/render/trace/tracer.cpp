#include "render/trace/tracer.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <ranges>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "render/shade/lights.hpp"

namespace tripod::render {
namespace {

constexpr std::uint32_t leaf_triangles = 2;
/// What a link can count.
constexpr std::size_t max_items = (std::size_t{1} << 28) - 2;

struct BuiltShape {
  PackedHierarchy hierarchy;
  std::vector<glsl::TraceTriangle> triangles;
};

/// Ids follow the rasteriser's: each part starts a new cluster.
BuiltShape build_shape(std::span<const std::shared_ptr<const scene::Geometry>> parts, const glm::vec3& centre) {
  std::vector<std::pair<glm::mat3, std::uint32_t>> triangles;
  std::vector<Extent> boxes;
  std::uint32_t id = 0;
  for (const auto& part : parts) {
    if (boxes.size() + part->indices.size() / 3 > max_items)
      fail("rays cannot be traced through a mesh of more than {} triangles", max_items);
    for (std::size_t first = 0; first < part->indices.size(); first += 3) {
      glm::mat3& corners = triangles.emplace_back(glm::mat3(), id++).first;
      boxes.emplace_back();
      for (int i = 0; i < 3; ++i) boxes.back().add(corners[i] = part->positions[part->indices[first + i]] - centre);
    }
    id += -id % glsl::cluster_triangles;
  }
  const Hierarchy hierarchy(boxes, leaf_triangles);
  BuiltShape shape{hierarchy.pack(boxes)};
  shape.triangles.reserve(triangles.size());
  const float scale = shape.hierarchy.scale;
  for (const std::uint32_t item : hierarchy.order()) {
    const auto& [corners, triangle_id] = triangles[item];
    shape.triangles.push_back({(corners[0] - shape.hierarchy.origin) * scale, (corners[1] - corners[0]) * scale,
                               (corners[2] - corners[0]) * scale, triangle_id});
  }
  return shape;
}

/// An instance's geometry before it is morphed or skinned, which leaves its indices where they are.
class RestPoses {
 public:
  explicit RestPoses(const DeviceScene& scene) : scene_(scene) {
    for (const PackedGeometry::Entry& entry : scene.geometry().entries) by_indices_[entry.geometry.indices] = &entry;
  }
  const PackedGeometry::Entry& of(const glsl::Instance& instance) const {
    return *by_indices_.at(scene_.geometries()[instance.geometry].indices);
  }

 private:
  const DeviceScene& scene_;
  std::unordered_map<std::uint64_t, const PackedGeometry::Entry*> by_indices_;
};

/// A skin has no pose on the host, and a basis that flattens has no inverse.
bool is_traced(const glsl::Instance& instance, const PackedGeometry::Entry& rest) {
  const double size = glm::determinant(glm::dmat3(instance.basis)) + glm::dot(instance.origin, glm::vec3(0));
  return instance.flags != 0 && !rest.influences && rest.source->topology == scene::Topology::triangles &&
         rest.geometry.triangle_count > 0 && std::isnormal(size);
}

Extent placed_extent(const Extent& local, const glsl::Instance& instance) {
  Extent world;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 high(corner & 1, corner & 2, corner & 4);
    world.add(instance.basis * glm::mix(local.low, local.high, high) + instance.origin);
  }
  return world;
}

template <class T>
Bytes bytes_in(const std::vector<T>& values) {
  return std::as_bytes(std::span(values));
}

/// The software device loads through a null address even where no lane runs, so no buffer is left empty.
template <class T>
std::uint64_t write_all(gpu::Commands& commands, gpu::Buffer& buffer, std::vector<T> values) {
  if (values.empty()) values.emplace_back();
  commands.write(buffer, values);
  return buffer.address;
}

}  // namespace

std::vector<Tracer::Placement> Tracer::placements_of(const DeviceScene& scene) {
  std::vector<Placement> placements;
  const RestPoses rest_poses(scene);
  const glsl::Instance* last = nullptr;
  for (const glsl::Instance& instance : scene.instances()) {
    const PackedGeometry::Entry& rest = rest_poses.of(instance);
    if (!is_traced(instance, rest)) continue;
    const bool joins = last == &instance - 1 && last->node == instance.node && last->basis == instance.basis &&
                       last->origin == instance.origin && placements.back().centre == rest.centre;
    if (!joins) placements.push_back({.first = &instance, .centre = rest.centre});
    placements.back().parts.push_back(rest.source);
    last = &instance;
  }
  return placements;
}

/// Shapes of this scene that are hidden for now are kept.
void Tracer::build_shapes(const DeviceScene& scene, std::span<const Placement> placements) {
  std::erase_if(shapes_, [&](const auto& shape) { return !scene.geometry().index.contains(shape.first[0].get()); });
  std::map<Parts, const Placement*> missing;
  for (const Placement& placement : placements)
    if (!shapes_.contains(placement.parts)) missing.try_emplace(placement.parts, &placement);
  const auto wanted = missing | std::views::values | std::ranges::to<std::vector>();
  std::vector<BuiltShape> built(wanted.size());
  parallel_for(wanted.size(), [&](std::size_t i) { built[i] = build_shape(wanted[i]->parts, wanted[i]->centre); });
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Shape shape;
    write_all(commands_, shape.nodes, std::exchange(built[i].hierarchy.nodes, {}));
    write_all(commands_, shape.triangles, std::move(built[i].triangles));
    shape.hierarchy = built[i].hierarchy;
    shapes_.emplace(wanted[i]->parts, std::move(shape));
  }
}

void Tracer::place(const DeviceScene& scene) {
  const std::vector<Placement> placements = placements_of(scene);
  build_shapes(scene, placements);
  std::vector<Extent> boxes;
  std::vector<glsl::TraceTree> trees;
  for (const auto& [parts, first, centre] : placements) {
    const Shape& shape = shapes_.at(parts);
    const glm::dmat3 basis = first->basis;
    boxes.push_back(placed_extent(shape.hierarchy.extent, *first));
    trees.push_back({.nodes = shape.nodes.address,
                     .triangles = shape.triangles.address,
                     .to_grid = glm::inverse(basis) * double{shape.hierarchy.scale},
                     .origin = basis * glm::dvec3(shape.hierarchy.origin) + glm::dvec3(first->origin),
                     .root = shape.hierarchy.root,
                     .first_id = first->first_cluster * glsl::cluster_triangles});
  }

  const bool fits = top_.order().size() == boxes.size();
  PackedHierarchy top = fits ? top_.pack(boxes) : PackedHierarchy();
  if (!fits || top.area > 1.5 * area_when_built_) {
    top_ = Hierarchy(boxes, 1);
    top = top_.pack(boxes);
    area_when_built_ = top.area;
  }
  const auto tree_of = [&](std::uint32_t item) { return trees[item]; };
  write_all(commands_, placements_, top_.order() | std::views::transform(tree_of) | std::ranges::to<std::vector>());
  top_tree_ = {.nodes = write_all(commands_, top_nodes_, std::move(top.nodes)),
               .triangles = placements_.address,
               .to_grid = glm::mat3(top.scale),
               .origin = top.origin,
               .root = top.root};
}

std::uint64_t Tracer::prepare(const DeviceScene& scene, Shot shot) {
  const Hash instances = hash_of(bytes_in(scene.instances()));
  std::vector<const void*> sources;
  for (const PackedGeometry::Entry& entry : scene.geometry().entries) sources.push_back(entry.source.get());
  if (const Hash layout = instances.then(bytes_in(sources)); layout != placed_) {
    place(scene);
    placed_ = layout;
  }
  shot.view.eye = glm::dvec3(0);
  const std::vector<glsl::Light> lights = device_lights(scene, shot);
  const Hash revision = instances.then(bytes_in(scene.materials())).then(bytes_in(lights));
  return commands_.stage(std::vector<glsl::Tracing>{{.top = top_tree_,
                                                     .placements = placements_.address,
                                                     .lights = commands_.stage(lights),
                                                     .light_count = static_cast<std::uint32_t>(lights.size()),
                                                     .revision = static_cast<std::uint32_t>(revision.low >> 40)}});
}

}  // namespace tripod::render
