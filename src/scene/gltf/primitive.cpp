#include "scene/gltf/primitive.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/vec1.hpp>
#include <numeric>
#include <ranges>
#include <utility>

#include "base/limits.hpp"
#include "scene/gltf/draco.hpp"
#include "scene/gltf/indices.hpp"
#include "scene/gltf/splats.hpp"
#include "scene/tangents.hpp"

namespace tripod::scene::gltf {
namespace {

template <class Vector>
std::span<float> floats_of(std::vector<Vector>& values) {
  return {reinterpret_cast<float*>(values.data()), values.size() * Vector::length()};
}

std::string numbered(std::string_view semantic, std::size_t set) { return std::string(semantic) + std::to_string(set); }

class PrimitiveDecoder {
 public:
  PrimitiveDecoder(Json json, const Accessors& accessors)
      : json_(json), attributes_(json["attributes"]), accessors_(accessors) {}

  DecodedPrimitive decode(int tangent_uv_set) && {
    if (!attributes_) attributes_.refuse("is missing");
    if (attributes_["POSITION"]) read_indices();
    if (geometry_.indices.empty()) {
      note("skipped_primitives",
           attributes_["POSITION"] ? "is empty, and is skipped" : "has no POSITION, and is skipped");
      return {.fallbacks = std::move(fallbacks_)};
    }
    read_attributes();
    if (splat_extension(json_))
      read_splats(json_, std::bind_front(&PrimitiveDecoder::read_floats, this), geometry_, fallbacks_);
    read_influences();
    for (const Json target : json_["targets"].items()) geometry_.morph_targets.push_back(read_target(target));
    complete_frames(tangent_uv_set);
    return {std::make_shared<const Geometry>(std::move(geometry_)), std::move(fallbacks_)};
  }

 private:
  void note(std::string_view counter, std::string message) {
    fallbacks_.push_back({counter, json_, std::move(message)});
  }

  Accessor attribute(std::string_view name) const {
    const auto compressed = draco_.attributes.find(name);
    return compressed != draco_.attributes.end() ? compressed->second : accessors_.at(attributes_[name]);
  }

  Accessor per_vertex(Accessor accessor, std::string_view name) const {
    if (accessor.count == vertex_count_) return accessor;
    json_.refuse("{} has {} elements, but the primitive has {} vertices", name, accessor.count, vertex_count_);
  }

  std::vector<std::uint32_t> stored_indices() {
    if (draco_.triangles) return std::move(*draco_.triangles);
    if (json_["indices"]) return accessors_.at(json_["indices"]).expect_width(1, 1, "indices").read_unsigned();
    accessors_.allowance().spend(vertex_count_ * sizeof(std::uint32_t), json_);
    std::vector<std::uint32_t> indices(vertex_count_);
    std::ranges::iota(indices, 0);
    return indices;
  }

  void read_indices() {
    if (const Json draco = json_.extension("KHR_draco_mesh_compression"))
      draco_ = decode_draco(json_, draco, accessors_);
    const Accessor positions = attribute("POSITION");
    vertex_count_ = positions.count;
    if (vertex_count_ > limits::primitive_vertices) {
      positions.json.refuse("{} vertices are past the limit of {}", vertex_count_, limits::primitive_vertices);
    }
    const Mode mode = draco_.triangles ? Mode::triangles : read_mode(json_);
    geometry_.topology = topology_of(mode);
    std::vector<std::uint32_t>& indices = geometry_.indices = stored_indices();
    if (indices.empty()) return;
    if (const std::uint32_t highest = std::ranges::max(indices); highest >= vertex_count_) {
      json_["indices"].refuse("index {} is out of range: the number of vertices is {}", highest, vertex_count_);
    }
    if (!unroll(mode, indices))
      note("incomplete_primitives", "its last triangle or line is incomplete, and is dropped");
    used_ = compact(indices, vertex_count_);
  }

  // A position has to be right. In anything else, a bad value only spoils the look of its vertex.
  template <class Vector>
  std::vector<Vector> read(const Accessor& accessor, std::string_view name,
                           std::size_t least_width = Vector::length()) {
    std::vector<Vector> values =
        per_vertex(accessor, name).expect_width(least_width, Vector::length(), name).template read<Vector>(used_);
    if (all_finite(floats_of(values))) return values;
    if (name == "POSITION") accessor.json.refuse("holds a position that is NaN or infinite");
    std::ranges::replace_if(floats_of(values), [](float value) { return !std::isfinite(value); }, 0.0F);
    note("non_finite_attributes", std::string(name) + " holds NaN or infinite values, which are read as 0");
    return values;
  }

  template <class Vector>
  std::vector<Vector> read_if_present(std::string_view name) {
    return attributes_[name] ? read<Vector>(attribute(name), name) : std::vector<Vector>();
  }

  std::vector<float> read_floats(std::string_view name, std::size_t width) {
    const auto flat = [](auto values) { return floats_of(values) | std::ranges::to<std::vector>(); };
    if (width == 1) return flat(read_if_present<glm::vec1>(name));
    return width == 3 ? flat(read_if_present<glm::vec3>(name)) : flat(read_if_present<glm::vec4>(name));
  }

  void read_attributes() {
    geometry_.positions = read_if_present<glm::vec3>("POSITION");
    geometry_.normals = read_if_present<glm::vec3>("NORMAL");
    if (!geometry_.normals.empty()) geometry_.tangents = read_if_present<glm::vec4>("TANGENT");
    for (std::size_t set = 0; set < limits::attribute_sets; ++set) {
      const std::string name = numbered("TEXCOORD_", set);
      if (!attributes_[name]) continue;
      geometry_.uv_sets.resize(set,
                               std::vector<glm::vec2>(set > geometry_.uv_sets.size() ? geometry_.positions.size() : 0));
      geometry_.uv_sets.push_back(read_if_present<glm::vec2>(name));
    }
    if (attributes_["COLOR_0"]) {
      Accessor colors = attribute("COLOR_0");
      colors.normalized = true;  // Integer colours can mean nothing else, and exporters forget to say so.
      geometry_.colors = read<glm::vec4>(colors, "COLOR_0", 3);
    }
  }

  void read_influences() {
    std::size_t sets = 0;
    while (attributes_[numbered("JOINTS_", sets)] && attributes_[numbered("WEIGHTS_", sets)]) {
      if (++sets > limits::attribute_sets)
        json_.refuse("is past the limit of {} sets of joints", limits::attribute_sets);
    }
    if (sets == 0) return;
    const std::size_t per_vertex_count = geometry_.influences_per_vertex = sets * 4;
    geometry_.influences.resize(geometry_.positions.size() * per_vertex_count);
    for (std::size_t set = 0; set < sets; ++set) {
      const std::string joints_name = numbered("JOINTS_", set);
      const std::string weights_name = numbered("WEIGHTS_", set);
      const auto joints =
          per_vertex(attribute(joints_name), joints_name).expect_width(4, 4, "joints").read_unsigned(used_);
      const auto weights = read<glm::vec4>(attribute(weights_name), weights_name);
      for (std::size_t i = 0; i < joints.size(); ++i) {
        const float weight = weights[i / 4][static_cast<int>(i % 4)];
        // A joint without weight may hold any number.
        if (weight > 0) geometry_.influences[i / 4 * per_vertex_count + set * 4 + i % 4] = {joints[i], weight};
      }
    }
    normalize_weights();
  }

  void normalize_weights() {
    bool unweighted = false;
    for (std::size_t first = 0; first < geometry_.influences.size(); first += geometry_.influences_per_vertex) {
      const auto vertex = std::span(geometry_.influences).subspan(first, geometry_.influences_per_vertex);
      double sum = 0;
      for (const Influence& influence : vertex) sum += influence.weight;
      if (sum == 0) {
        sum = vertex[0].weight = 1;
        unweighted = true;
      }
      for (Influence& influence : vertex) influence.weight = static_cast<float>(influence.weight / sum);
    }
    if (unweighted) note("unweighted_vertices", "has vertices with no weight, which follow the skin's first joint");
  }

  template <class Vector>
  std::vector<Vector> read_displacements(Json target, std::string_view name, const auto& base) {
    return target[name] && !base.empty() ? read<Vector>(accessors_.at(target[name]), name) : std::vector<Vector>();
  }

  MorphTarget read_target(Json json) {
    MorphTarget target{.positions = read_displacements<glm::vec3>(json, "POSITION", geometry_.positions),
                       .normals = read_displacements<glm::vec3>(json, "NORMAL", geometry_.normals),
                       .tangents = read_displacements<glm::vec3>(json, "TANGENT", geometry_.tangents)};
    for (const std::vector<glm::vec2>& uvs : geometry_.uv_sets) {
      target.uv_sets.push_back(read_displacements<glm::vec2>(json, numbered("TEXCOORD_", target.uv_sets.size()), uvs));
    }
    if (json["COLOR_0"] && !geometry_.colors.empty()) {
      const Accessor colors = accessors_.at(json["COLOR_0"]);
      target.colors = read<glm::vec4>(colors, "COLOR_0", 3);
      if (colors.width == 3) std::ranges::for_each(target.colors, [](glm::vec4& color) { color.a = 0; });
    }
    return target;
  }

  void complete_frames(int tangent_uv_set) {
    const bool triangles = geometry_.topology == Topology::triangles;
    if (geometry_.normals.empty()) {
      if (triangles) note("flat_normals", "has no normals, and is shaded flat");
      return;
    }
    if (repair_normals(geometry_))
      note("repaired_normals", "has normals of zero length, which are made from its faces");
    if (repair_tangents(geometry_))
      note("repaired_tangents", "has tangents of zero length, which are given a direction");
    if (triangles && geometry_.tangents.empty() && tangent_uv_set >= 0 &&
        std::cmp_less(tangent_uv_set, geometry_.uv_sets.size())) {
      generate_tangents(geometry_, tangent_uv_set);
      note("generated_tangents", "has no tangents, which its material needs, so they are generated");
    }
  }

  Json json_;
  Json attributes_;
  const Accessors& accessors_;
  DracoMesh draco_;
  std::size_t vertex_count_ = 0;     // In the file.
  std::vector<std::uint32_t> used_;  // Which of them are kept.
  Geometry geometry_;
  std::vector<Fallback> fallbacks_;
};

}  // namespace

DecodedPrimitive decode_primitive(Json primitive, int tangent_uv_set, const Accessors& accessors) {
  return PrimitiveDecoder(primitive, accessors).decode(tangent_uv_set);
}

}  // namespace tripod::scene::gltf
