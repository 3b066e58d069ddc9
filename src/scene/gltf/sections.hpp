#pragma once

#include "scene/gltf.hpp"
#include "scene/gltf/accessor.hpp"

// Each function fills in one part of the scene, and may use the parts that are declared before it.
namespace tripod::scene::gltf {

struct Source {
  Json root;
  const LoadOptions& options;
  const Accessors& accessors;
  Files& files;
  Notes& notes;
};

inline std::string name_of(Json json) { return std::string(json["name"].text_or("")); }

void read_materials(const Source& source, Scene& scene);
/// Reads those that materials use.
void read_images(const Source& source, std::string_view model_name, Scene& scene);
void read_meshes(const Source& source, Scene& scene);
void read_cameras(const Source& source, Scene& scene);
void read_lights(const Source& source, Scene& scene);
void read_skins(const Source& source, Scene& scene);
void read_nodes(const Source& source, Scene& scene);
/// Links the nodes to their parents, and orders those of the chosen glTF scene.
void read_hierarchy(const Source& source, Scene& scene);
void read_animations(const Source& source, Scene& scene);
void read_physics(const Source& source, Scene& scene);

}  // namespace tripod::scene::gltf
