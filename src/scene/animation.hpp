#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "scene/scene.hpp"

namespace tripod::scene {

/// The property that a channel drives.
struct Target {
  enum class Kind { translation, rotation, scale, weights, visibility, material, light, camera };
  Kind kind = Kind::translation;
  int index = 0;          ///< Of the node, material, light or camera.
  std::size_t width = 0;  ///< Numbers in a value.
  std::function<void(Scene&, std::span<const double>)> set;

  bool is_transform() const { return kind <= Kind::scale; }
  bool is_node() const { return kind <= Kind::visibility; }
};

enum class Interpolation { step, linear, cubic };

using Keys = std::shared_ptr<const std::vector<float>>;

struct Channel {
  Target target;
  Interpolation interpolation = Interpolation::linear;
  Keys times;   ///< Seconds, ascending, at least one.
  Keys values;  ///< A value a key; for cubic, its in-tangent, value and out-tangent.
};

struct Animation {
  std::string name;
  double duration = 0;  ///< The time of its last key.
  std::vector<Channel> channels;
};

/// Indices into Scene::animations. `choice` is a name, an index, "all", "none", or empty for the first if there is one.
std::vector<int> choose_animations(const Scene& scene, std::string_view choice);

/// Sets every property that the chosen animations drive, from the time alone; where two drive one, the later wins.
/// Each loops with its own duration, and shows its last key at the very end of a loop.
void animate(Scene& scene, std::span<const int> chosen, double seconds);

}  // namespace tripod::scene
