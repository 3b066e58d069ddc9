#include "scene/describe.hpp"

#include <nlohmann/json.hpp>

#include "image/codec.hpp"
#include "scene/animation.hpp"
#include "scene/bounds.hpp"
#include "scene/splats.hpp"

namespace tripod::scene {
namespace {

using Json = nlohmann::ordered_json;

// Each entry leads with its index, which is what the options take when it has no name.
template <class Item, class Describe>
Json list_of(const std::vector<Item>& items, Describe describe_one) {
  Json list = Json::array();
  for (const Item& item : items) {
    Json entry{{"index", list.size()}};
    entry.update(describe_one(item));
    list.push_back(std::move(entry));
  }
  return list;
}

Json describe_bounds(const Bounds& bounds) {
  if (bounds.empty()) return nullptr;
  const auto xyz = [](const glm::dvec3& v) { return Json::array({v.x, v.y, v.z}); };
  return {{"min", xyz(bounds.min)},
          {"max", xyz(bounds.max)},
          {"center", xyz(bounds.center())},
          {"radius", bounds.radius()}};
}

Json describe_counts(const Scene& scene) {
  const DrawCounts drawn = count_drawn(scene);
  const SplatCounts splats = count_splats(scene);
  return {{"nodes", scene.nodes.size()},
          {"meshes", scene.meshes.size()},
          {"primitives", drawn.primitives},
          {"vertices", drawn.vertices},
          {"triangles", drawn.triangles},
          {"lines", drawn.lines},
          {"points", drawn.points - std::min(drawn.points, splats.splats)},
          {"splats", splats.splats},
          {"materials", scene.materials.size()},
          {"images", scene.images.size()},
          {"skins", scene.skins.size()},
          {"cameras", scene.cameras.size()},
          {"lights", scene.lights.size()},
          {"animations", scene.animations.size()}};
}

Json describe_material(const Material& material) {
  constexpr std::array modes{"opaque", "mask", "blend"};
  Json images = Json::array();
  for (const Texture& texture : material.textures) {
    if (texture.image >= 0 && !std::ranges::contains(images, Json(texture.image))) images.push_back(texture.image);
  }
  return {{"name", material.name},
          {"alpha_mode", modes[static_cast<std::size_t>(material.alpha_mode)]},
          {"double_sided", material.double_sided},
          {"unlit", material.unlit},
          {"images", images}};
}

Json describe_image(const ImageSource& source) {
  if (source.bytes.empty()) return {{"used", false}};
  const image::ImageInfo info = image::inspect(source.bytes);
  return {{"used", true}, {"width", info.width}, {"height", info.height}, {"bytes", source.bytes.size()}};
}

Json describe_camera(const Camera& camera) {
  return {{"name", camera.name}, {"type", camera.orthographic ? "orthographic" : "perspective"}};
}

Json describe_animation(const std::shared_ptr<const Animation>& animation) {
  return {{"name", animation->name}, {"duration", animation->duration}, {"channels", animation->channels.size()}};
}

Json describe_clouds(const Scene& scene) {
  Json clouds = Json::array();
  for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    for (const Primitive& primitive : scene.meshes[mesh].primitives) {
      const SplatHarmonics* harmonics = primitive.geometry->splat_harmonics.get();
      if (!harmonics) continue;
      clouds.push_back({{"mesh", mesh},
                        {"splats", primitive.geometry->positions.size()},
                        {"harmonics_degree", harmonics->degree},
                        {"color_space", harmonics->srgb ? "srgb" : "linear"},
                        {"sorted_by", harmonics->by_distance ? "distance" : "depth"}});
    }
  }
  return clouds;
}

Json describe_name(const std::string& name) { return {{"name", name}}; }

}  // namespace

Json describe(const Scene& scene) {
  return {{"bounds", describe_bounds(scene_bounds(scene, choose_animations(scene, "")))},
          {"counts", describe_counts(scene)},
          {"splat_clouds", describe_clouds(scene)},
          {"materials", list_of(scene.materials, describe_material)},
          {"images", list_of(scene.images, describe_image)},
          {"cameras", list_of(scene.cameras, describe_camera)},
          {"animations", list_of(scene.animations, describe_animation)},
          {"scenes", list_of(scene.scene_names, describe_name)},
          {"variants", list_of(scene.variant_names, describe_name)},
          {"extensions", scene.extensions},
          {"fallbacks", scene.fallbacks},
          {"warnings", scene.warnings}};
}

}  // namespace tripod::scene
