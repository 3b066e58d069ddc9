#include "bake/fingerprint.hpp"

#include <algorithm>
#include <map>

#include "bake/palette.hpp"
#include "base/format.hpp"
#include "scene/lightmap.hpp"

namespace tripod::bake {
namespace {

using Aspect = Mark::Aspect;

constexpr std::size_t changes_listed = 4;

template <class... Values>
Hash with_values(Hash hash, const Values&... values) {
  ((hash = hash.then(std::as_bytes(std::span(&values, 1)))), ...);
  return hash;
}

template <class T>
Hash with_list(const Hash& hash, const std::vector<T>& list) {
  return hash.then(std::as_bytes(std::span(list)));
}

Hash hash_geometry(const scene::Geometry& geometry) {
  Hash hash = with_list(with_list(with_values({}, geometry.topology), geometry.indices), geometry.positions);
  hash = with_list(with_list(hash, geometry.normals), geometry.colors);
  for (const std::vector<vec2>& uvs : geometry.uv_sets) hash = with_list(hash, uvs);
  return hash;
}

Hash hash_light(const scene::Light& l) {
  return with_values({}, l.kind, l.color, l.intensity, l.range, l.inner_cone, l.outer_cone);
}

Hash hash_factors(const scene::Material& m) {
  return with_values({}, m.alpha_mode, m.alpha_cutoff, m.double_sided, m.unlit, m.base_color, m.emissive,
                     m.emissive_strength, m.transmission);
}

/// Hashes each geometry and image once, however many nodes use it.
class Hasher {
 public:
  explicit Hasher(const scene::Scene& scene) : scene_(scene) {}

  Hash shape(const scene::Mesh& mesh) {
    Hash hash;
    for (const scene::Primitive& primitive : mesh.primitives) {
      const auto [known, is_new] = known_.try_emplace(primitive.geometry.get());
      if (is_new) known->second = hash_geometry(*primitive.geometry);
      hash = with_values(hash, known->second);
    }
    return hash;
  }

  Hash materials(const scene::Mesh& mesh) {
    Hash hash;
    for (const scene::Primitive& primitive : mesh.primitives) {
      const scene::Material& material = scene_.materials[primitive.material];
      const auto [known, is_new] = known_.try_emplace(&material);
      if (is_new) known->second = of(material);
      hash = with_values(hash, known->second);
    }
    return hash;
  }

 private:
  Hash of(const scene::Material& m) {
    Hash hash = hash_factors(m);
    for (const scene::Slot slot : baked_slots) {
      const scene::Texture& t = m.texture(slot);
      if (t.image < 0) continue;
      const auto [known, is_new] = known_.try_emplace(&scene_.images[t.image]);
      if (is_new) known->second = hash_of(scene_.images[t.image].bytes);
      hash = with_values(hash, slot == scene::Slot::emissive, known->second, t.uv_set, t.sampler.wrap_u,
                         t.sampler.wrap_v, t.offset, t.scale, t.rotation);
    }
    return hash;
  }

  const scene::Scene& scene_;
  std::map<const void*, Hash> known_;
};

auto key_of(const Mark& mark) { return std::pair(mark.aspect, mark.node); }

const Mark* find(const Fingerprint& marks, const Mark& wanted) {
  const auto found = std::ranges::lower_bound(marks, key_of(wanted), {}, key_of);
  return found != marks.end() && key_of(*found) == key_of(wanted) ? &*found : nullptr;
}

std::string label_of(std::uint32_t node, const scene::Scene& scene) {
  const std::string& name = scene.nodes[node].name;
  return name.empty() ? formatted("node {}", node) : formatted("node {} {:?}", node, name);
}

std::string change_in(const Mark& mark, const scene::Scene& scene) {
  switch (mark.aspect) {
    case Aspect::environment: return "the environment (--env) is another";
    case Aspect::shape: return formatted("the mesh of {} has changed", label_of(mark.node, scene));
    case Aspect::light: return formatted("the light of {} has changed", label_of(mark.node, scene));
    case Aspect::place: return formatted("{} has moved", label_of(mark.node, scene));
    default: return formatted("the material of {} has changed", label_of(mark.node, scene));
  }
}

/// A node that comes or goes has several marks, and one of them speaks for it.
std::string_view noun_of(const Mark& mark) {
  return mark.aspect == Aspect::shape ? "mesh" : mark.aspect == Aspect::light ? "light" : "";
}

}  // namespace

Fingerprint fingerprint_of(const Subject& subject, const Hash& environment) {
  const scene::Scene& scene = subject.scene;
  Fingerprint marks{{Aspect::environment, 0, environment}};
  Hasher hasher(scene);
  for (std::uint32_t index = 0; index < scene.nodes.size(); ++index) {
    const scene::Node& node = scene.nodes[index];
    if (!subject.holds(index) || (node.mesh < 0 && node.light < 0)) continue;
    const Hash place = with_values({}, subject.placement.world[index]);
    marks.push_back({Aspect::place, index, node.instances ? with_list(place, *node.instances) : place});
    if (node.mesh >= 0) {
      marks.push_back({Aspect::shape, index, hasher.shape(scene.meshes[node.mesh])});
      marks.push_back({Aspect::material, index, hasher.materials(scene.meshes[node.mesh])});
    }
    if (node.light >= 0) marks.push_back({Aspect::light, index, hash_light(scene.lights[node.light])});
  }
  std::ranges::sort(marks, {}, key_of);
  return marks;
}

std::string describe_changes(const Fingerprint& then, const Fingerprint& now, const scene::Scene& scene) {
  std::vector<std::string> changes;
  for (const Mark& mark : then) {
    if (!find(now, mark) && !noun_of(mark).empty())
      changes.push_back(formatted("the {} of node {} is gone", noun_of(mark), mark.node));
  }
  for (const Mark& mark : now) {
    const Mark* old = find(then, mark);
    if (old && old->hash != mark.hash) changes.push_back(change_in(mark, scene));
    if (!old && !noun_of(mark).empty())
      changes.push_back(formatted("the {} of {} is new", noun_of(mark), label_of(mark.node, scene)));
  }
  std::string text;
  for (std::size_t i = 0; i < std::min(changes.size(), changes_listed); ++i) text += (i == 0 ? "" : ", ") + changes[i];
  return changes.size() > changes_listed ? formatted("{}, and {} more", text, changes.size() - changes_listed) : text;
}

std::string describe_drift(const scene::Scene& rest, const scene::Scene& posed) {
  const scene::BakedLight& baked = *posed.lightmap->baked;
  const scene::Placement placement = scene::place_nodes(posed);
  const auto displacement = [&](std::uint32_t node) -> std::string {
    if (!placement.visible[node]) return formatted("{} has been hidden", label_of(node, posed));
    const bool moved = placement.world[node] != posed.lightmap->baked_at.world[node];
    return moved ? change_in({Aspect::place, node}, posed) : "";
  };
  for (const scene::BakedLight::Lamp& lamp : baked.lamps) {
    // The sun of --sun is not among the scene's own nodes, and never changes.
    if (lamp.node >= rest.nodes.size() || rest.nodes[lamp.node].light < 0) continue;
    if (std::string change = displacement(lamp.node); !change.empty()) return change;
    const int light = rest.nodes[lamp.node].light;
    if (hash_light(rest.lights[light]) != hash_light(posed.lights[light]))
      return change_in({Aspect::light, lamp.node}, posed);
  }
  std::vector<bool> repainted(rest.materials.size());
  for (std::size_t i = 0; i < repainted.size(); ++i)
    repainted[i] = hash_factors(rest.materials[i]) != hash_factors(posed.materials[i]);
  for (const scene::BakedLight::Patch& patch : baked.patches) {
    if (patch.node >= rest.nodes.size() || rest.nodes[patch.node].mesh < 0) continue;
    if (std::string change = displacement(patch.node); !change.empty()) return change;
    const std::vector<scene::Primitive>& primitives = rest.meshes[rest.nodes[patch.node].mesh].primitives;
    if (patch.primitive < primitives.size() && repainted[primitives[patch.primitive].material])
      return change_in({Aspect::material, patch.node}, posed);
  }
  return {};
}

}  // namespace tripod::bake
