#pragma once

#include "scene/gltf/json.hpp"
#include "scene/scene.hpp"

namespace tripod::scene::gltf {

/// Something that the reader did in place of what the file says, or leaves unsaid.
struct Fallback {
  std::string_view counter;  ///< Its key in Scene::fallbacks.
  Json where;
  std::string message;
};

/// Counts fallbacks in a scene, and lists the first few of each kind among its warnings.
class Notes {
 public:
  Notes(std::string file_name, Scene& scene) : file_name_(std::move(file_name)), scene_(scene) {}

  void add(const Fallback& fallback);
  /// Adds a warning for each kind that was not listed in full.
  void finish();

 private:
  std::string file_name_;
  Scene& scene_;
};

}  // namespace tripod::scene::gltf
