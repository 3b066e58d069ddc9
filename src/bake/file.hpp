#pragma once

#include "bake/fingerprint.hpp"
#include "scene/lightmap.hpp"

// The lightmap file, whose layout docs/lightmaps.md gives.
namespace tripod::bake {

struct File {
  scene::BakedLight light;
  Nodes moving;
  Fingerprint fingerprint;
};

/// Replaces `path` in one step.
void save(const std::filesystem::path& path, const File& file);

/// Refuses a file that is damaged or of another version. Every index in the result's patches is in range.
File decode(const Blob& bytes);

/// Gives the scene the file's light. Throws, and says what has changed, unless the file was baked from this scene.
void apply(File file, const Hash& environment, scene::Scene& scene);

}  // namespace tripod::bake
