#include "base/error.hpp"
#include "image/codec.hpp"
#include "scene/gltf/sections.hpp"
#include "scene/gltf/uri.hpp"
#include "scene/lightmap.hpp"
#include "scene/missing_image.hpp"

namespace tripod::scene::gltf {
namespace {

Blob read_bytes(Json json, const Source& source) {
  const Json uri = json["uri"];
  if (json["bufferView"]) return source.accessors.view_at(json["bufferView"]).bytes;
  if (!uri) json.refuse("has neither a uri nor a bufferView");
  if (const std::optional<Blob> bytes = source.files.read(uri)) return *bytes;
  const std::string problem = source.files.not_found(uri);
  if (!source.options.allow_missing) json.refuse("{} (--allow-missing draws it in magenta)", problem);
  source.notes.add({"missing_images", json, problem + ", and is drawn in magenta"});
  return missing_image();
}

std::string label_of(Json json, std::size_t index) {
  const std::string_view uri = json["uri"].text_or("");
  const bool is_file = !uri.empty() && scheme_of(uri).empty();
  return is_file ? formatted(R"(images[{}] ("{}"))", index, uri) : formatted("images[{}]", index);
}

}  // namespace

void read_images(const Source& source, std::string_view model_name, Scene& scene) {
  const std::vector<Json> list = source.root["images"].items();
  std::vector<bool> used(list.size());
  for (const Material& material : scene.materials) {
    for (const Texture& texture : material.textures) {
      if (texture.image >= 0) used[texture.image] = true;
    }
  }
  if (scene.lightmap) {
    for (const auto& [material, light] : scene.lightmap->painted) used[light.texture.image] = true;
  }
  for (std::size_t index = 0; index < list.size(); ++index) {
    const std::string label = label_of(list[index], index);
    const Blob bytes = used[index] ? read_bytes(list[index], source) : Blob();
    if (used[index]) with_context(label, [&] { image::inspect(bytes); });
    scene.images.push_back({.origin = formatted("{}: {}", model_name, label), .bytes = bytes});
  }
}

}  // namespace tripod::scene::gltf
