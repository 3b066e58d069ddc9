#pragma once

#include <limits>

#include "scene/gltf/notes.hpp"

// Where each number of a material, light or camera is in the JSON. The reader and KHR_animation_pointer share these.
namespace tripod::scene::gltf {

struct Range {
  float low = std::numeric_limits<float>::lowest();
  float high = std::numeric_limits<float>::max();
};

template <class Object>
struct Property {
  std::string_view path;  ///< From the object, with '/' between the keys.
  std::span<float> (*field)(Object&);
  Range range;
};

struct TextureProperty {
  std::string_view path;
  Slot slot;
};

std::span<const Property<Material>> material_properties();
/// Those of KHR_materials_pbrSpecularGlossiness, which replace the first two, come last.
std::span<const TextureProperty> material_textures();
std::span<const Property<Texture>> texture_properties();
std::span<const Property<Light>> light_properties();
std::span<const Property<Camera>> camera_properties();

/// Clamps a value that is out of its range, with a warning.
void read_property(Json json, std::span<float> field, Range range, Notes& notes);

template <class Object>
void read_properties(Json json, std::span<const Property<Object>> properties, Object& object, Notes& notes) {
  for (const auto& [path, field, range] : properties) read_property(json.find(path), field(object), range, notes);
}

}  // namespace tripod::scene::gltf
