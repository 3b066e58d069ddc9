#include <algorithm>
#include <map>

#include "scene/compose.hpp"
#include "scene/gltf/sections.hpp"
#include "scene/gltf/targets.hpp"

namespace tripod::scene::gltf {
namespace {

// Channels share their accessors, above all their key times, so each is read once.
class KeyReader {
 public:
  explicit KeyReader(const Accessors& accessors) : accessors_(accessors) {}

  Keys times(Json reference) {
    Keys& keys = times_[accessors_.index(reference)];
    if (keys) return keys;
    accessors_.shape_at(reference).expect_width(1, 1, "key times");
    keys = values(reference);
    if (keys->empty() || !std::ranges::is_sorted(*keys)) reference.refuse("needs key times, in ascending order");
    return keys;
  }

  Keys values(Json reference) {
    Keys& keys = values_[accessors_.index(reference)];
    if (!keys) keys = std::make_shared<const std::vector<float>>(accessors_.at(reference).read_finite());
    return keys;
  }

 private:
  const Accessors& accessors_;
  std::map<int, Keys> times_;
  std::map<int, Keys> values_;
};

Interpolation read_interpolation(Json json) {
  const std::string_view name = json.text_or("LINEAR");
  if (name == "STEP") return Interpolation::step;
  if (name == "LINEAR") return Interpolation::linear;
  if (name == "CUBICSPLINE") return Interpolation::cubic;
  json.refuse(R"(must be "STEP", "LINEAR" or "CUBICSPLINE")");
}

std::optional<Target> read_target(Json json, const Scene& scene) {
  const std::string_view path = json["path"].text();
  if (path == "pointer") return pointer_target(scene, json.extension("KHR_animation_pointer")["pointer"].text());
  if (!json["node"]) return std::nullopt;
  return node_target(scene, json["node"].index(scene.nodes.size(), "nodes"), path);
}

Channel read_channel(Json sampler, Target target, KeyReader& keys) {
  Channel channel{.target = std::move(target),
                  .interpolation = read_interpolation(sampler["interpolation"]),
                  .times = keys.times(sampler["input"]),
                  .values = keys.values(sampler["output"])};
  const std::size_t per_key = channel.target.width * (channel.interpolation == Interpolation::cubic ? 3 : 1);
  if (channel.values->size() != channel.times->size() * per_key) {
    sampler["output"].refuse("has {} numbers, but {} keys need {} each", channel.values->size(), channel.times->size(),
                             per_key);
  }
  return channel;
}

Animation read_animation(Json json, KeyReader& keys, Notes& notes, Scene& scene) {
  Animation animation{.name = name_of(json)};
  const std::vector<Json> samplers = json["samplers"].items();
  for (const Json channel : json["channels"].items()) {
    const Json sampler = samplers[channel["sampler"].index(samplers.size(), "samplers")];
    animation.duration = std::max<double>(animation.duration, keys.times(sampler["input"])->back());
    std::optional<Target> target = read_target(channel["target"], scene);
    if (!target) {
      notes.add({"ignored_channels", channel["target"], "names nothing that can be animated, and is ignored"});
      continue;
    }
    // glTF forbids animating a node that has a matrix, but exporters do it.
    if (target->is_transform()) split_matrix(scene.nodes[target->index]);
    animation.channels.push_back(read_channel(sampler, std::move(*target), keys));
  }
  return animation;
}

}  // namespace

void read_animations(const Source& source, Scene& scene) {
  KeyReader keys(source.accessors);
  for (const Json json : source.root["animations"].items()) {
    scene.animations.push_back(std::make_shared<const Animation>(read_animation(json, keys, source.notes, scene)));
  }
}

}  // namespace tripod::scene::gltf
