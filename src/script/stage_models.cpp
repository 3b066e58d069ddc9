// What gives a node something to draw: glTF files, simple shapes and meshes from arrays.
#include <glm/gtc/type_ptr.hpp>

#include "base/format.hpp"
#include "scene/animation.hpp"
#include "scene/shapes.hpp"
#include "script/meshes.hpp"
#include "script/stage.hpp"

namespace tripod::script {
namespace {

using scene::Geometry;
using GeometryPointer = std::shared_ptr<const Geometry>;
using Dimensions = std::array<float, 4>;

Field material_field(Stage& stage, std::optional<int>& material) {
  return {"material", [&](Value value) { material = material_from(stage, value); }};
}

using Instances = std::shared_ptr<const std::vector<glm::dmat4>>;

glm::dmat4 instance_from(const Value& table) {
  scene::Node copy;
  read_fields(table, {{"position", &copy.translation},
                      {"rotation", [&](Value value) { copy.rotation = rotation_from(value.numbers()); }},
                      {"scale", [&](Value value) { copy.scale = value.extent(); }}});
  return scene::local_transform(copy);
}

Field instances_field(Stage& stage, Instances& instances) {
  return {"instances", [&](Value list) {
            std::vector<glm::dmat4> all;
            list.each_item([&](Value item) { all.push_back(instance_from(item)); });
            if (all.empty()) fail("list at least one instance");
            stage.state.reserve(std::span(all).size_bytes());
            instances = std::make_shared<const std::vector<glm::dmat4>>(std::move(all));
          }};
}

/// What every node that draws one geometry takes.
struct Dressing {
  std::optional<int> material;
  Instances instances;

  Fields fields(Stage& stage) { return {material_field(stage, material), instances_field(stage, instances)}; }
};

/// A name, or an index as the command line takes it.
Setter name_or_index(std::string& place) {
  return [&place](Value value) {
    place = value.is_number() ? std::to_string(value.integer(0, limits::nodes)) : std::string(value.text());
  };
}

int add_mesh(Stage& stage, scene::Mesh mesh) {
  auto& meshes = stage.scene().meshes;
  stage.state.reserve(sizeof(scene::Mesh) + std::span(mesh.primitives).size_bytes());
  meshes.push_back(std::move(mesh));
  return static_cast<int>(meshes.size()) - 1;
}

int push_shape_node(Stage& stage, scene::Node node, const GeometryPointer& geometry, const Dressing& dressing) {
  const auto& [material, instances] = dressing;
  if (!material && !stage.default_material) stage.default_material = material_from(stage, Value(stage.state));
  const scene::Primitive primitive{geometry, material ? *material : *stage.default_material};
  const auto [mesh, is_new] = stage.meshes.try_emplace({geometry.get(), primitive.material}, -1);
  if (is_new) mesh->second = add_mesh(stage, {.primitives = {primitive}});
  node.mesh = mesh->second;
  node.instances = instances;
  node.weights.resize(geometry->morph_targets.size());
  return push_new_node(stage, std::move(node));
}

struct Shape {
  std::string_view path;
  Dimensions defaults;
  Fields (*fields)(Dimensions&);
  Geometry (*make)(const Dimensions&);
};

Field length_field(std::string_view name, float& place) {
  return {name, [&place](Value value) { place = static_cast<float>(value.positive()); }};
}

Field segments_field(Dimensions& d) {
  return {"segments", [&d](Value value) { d[3] = static_cast<float>(value.integer(3, limits::shape_segments)); }};
}

template <std::size_t axes>
Fields size_fields(Dimensions& d) {
  return {{"size", [&d](Value value) {
             const auto sides = value.is_number() ? std::vector(axes, value.number()) : value.numbers(axes);
             if (std::ranges::min(sides) <= 0) fail("every side must be above 0");
             std::ranges::copy(sides, d.begin());
           }}};
}

Fields sphere_fields(Dimensions& d) { return {length_field("radius", d[0]), segments_field(d)}; }
Fields column_fields(Dimensions& d) {
  return {length_field("radius", d[0]), length_field("height", d[1]), segments_field(d)};
}
Fields torus_fields(Dimensions& d) {
  return {length_field("radius", d[0]), length_field("tube", d[1]), segments_field(d)};
}

template <Geometry (*make)(float, float, int)>
Geometry turned(const Dimensions& d) {
  return make(d[0], d[1], static_cast<int>(d[3]));
}

namespace shapes = scene::shapes;
constexpr auto all_shapes = std::to_array<Shape>({
    {"scene.box", {1, 1, 1}, size_fields<3>, [](const Dimensions& d) { return shapes::box({d[0], d[1], d[2]}); }},
    {"scene.plane", {1, 1}, size_fields<2>, [](const Dimensions& d) { return shapes::plane({d[0], d[1]}); }},
    {"scene.sphere",
     {0.5F, 0, 0, 48},
     sphere_fields,
     [](const Dimensions& d) { return shapes::sphere(d[0], int(d[3])); }},
    {"scene.cylinder", {0.5F, 1, 0, 48}, column_fields, turned<shapes::cylinder>},
    {"scene.cone", {0.5F, 1, 0, 48}, column_fields, turned<shapes::cone>},
    {"scene.capsule", {0.5F, 1, 0, 48}, column_fields, turned<shapes::capsule>},
    {"scene.torus", {0.5F, 0.2F, 0, 48}, torus_fields, turned<shapes::torus>},
});

int add_shape(Stage& stage, const Shape& shape, const Value& table) {
  Dimensions dimensions = shape.defaults;
  Dressing dressing;
  Fields fields = shape.fields(dimensions);
  fields.append_range(dressing.fields(stage));
  scene::Node node = read_node(stage, table, std::move(fields));
  GeometryPointer& geometry = stage.shapes[{shape.path, dimensions}];
  if (!geometry) {
    Geometry made = shape.make(dimensions);
    stage.state.reserve(bytes_held_by(made));
    geometry = std::make_shared<const Geometry>(std::move(made));
  }
  return push_shape_node(stage, std::move(node), geometry, dressing);
}

int add_mesh_node(Stage& stage, const Value& table) {
  Dressing dressing;
  MeshArrays arrays;
  Shapes made;
  Fields fields = dressing.fields(stage);
  fields.push_back({"mesh", [&](Value value) { made = mesh_from(value); }});
  arrays.add_fields(fields);
  scene::Node node = read_node(stage, table, std::move(fields));
  if (made && arrays.given()) fail("give either a mesh or its arrays");
  if (!made) made = arrays.finish();
  const GeometryPointer& geometry = geometry_of(made);
  if (geometry->indices.empty()) fail("the mesh has no positions");
  if (geometry.use_count() == 1) stage.state.reserve(bytes_held_by(*geometry));
  return push_shape_node(stage, std::move(node), geometry, dressing);
}

const Stage::Model& model_from(Stage& stage, const std::string& file, scene::LoadOptions& options) {
  const std::filesystem::path path = stage.sources.resolve(file);
  const std::string key = formatted("{:?} {:?} {:?}", path.string(), options.scene, options.variant);
  if (const auto known = stage.models.find(key); known != stage.models.end()) return known->second;
  options.asset_root = stage.options.asset_root.empty() ? stage.sources.caller().root : stage.options.asset_root;
  options.allow_missing = stage.options.allow_missing;
  scene::Scene model = stage.sources.load_model(path, options);
  const scene::AssetOffsets assets = scene::append_assets(stage.scene(), model);
  return stage.models[key] = {std::move(model), assets};
}

void repaint(Stage& stage, scene::Node& node, int material) {
  if (node.mesh < 0) return;
  const auto [entry, is_new] = stage.repainted_meshes.try_emplace({node.mesh, material}, node.mesh);
  if (is_new) {
    scene::Mesh mesh = stage.scene().meshes[node.mesh];
    for (scene::Primitive& primitive : mesh.primitives) primitive.material = material;
    entry->second = add_mesh(stage, std::move(mesh));
  }
  node.mesh = entry->second;
}

int add_model(Stage& stage, const Arguments& given) {
  std::string file(given[1].is_table() ? "" : given[1].text());
  std::string animation;
  std::optional<int> material;
  scene::LoadOptions options;
  scene::Node holder = read_node(stage, given[given[1].is_table() ? 1 : 2],
                                 {{"file", &file},
                                  {"scene", name_or_index(options.scene)},
                                  {"variant", name_or_index(options.variant)},
                                  {"animation", name_or_index(animation)},
                                  material_field(stage, material)});
  if (file.empty()) fail("name the model's file");
  const Stage::Model& model = model_from(stage, file, options);
  const std::vector<int> animations = scene::choose_animations(model.scene, animation);
  stage.state.reserve(std::span(model.scene.nodes).size_bytes());
  for (const int index : animations)
    stage.state.reserve(std::span(model.scene.animations[index]->channels).size_bytes());

  if (holder.name.empty()) holder.name = std::filesystem::path(file).stem();
  push_new_node(stage, std::move(holder));
  scene::Scene& scene = stage.scene();
  const int parent = scene.order.back();
  scene::append_nodes(scene, model.scene, model.assets, parent, animations);
  if (material)
    for (scene::Node& node : std::span(scene.nodes).subspan(parent)) repaint(stage, node, *material);
  if (!animations.empty()) stage.settings.try_emplace("animation", "all");
  return 1;
}

}  // namespace

void define_models(Stage& stage) {
  stage.state.define("scene.load", [&](const Arguments& given) { return add_model(stage, given); });
  stage.state.define("scene.mesh", [&](const Arguments& given) { return add_mesh_node(stage, given[1]); });
  for (const Shape& shape : all_shapes)
    stage.state.define(shape.path, [&](const Arguments& given) { return add_shape(stage, shape, given[1]); });
}

}  // namespace tripod::script
