#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "scene/gltf/notes.hpp"

namespace tripod::scene::gltf {

/// The one way in which a model reaches other files: only under its own folder or the asset root, never the network.
class Files {
 public:
  Files(const std::filesystem::path& model, std::filesystem::path asset_root, Notes& notes);

  /// The bytes that a `uri` member names, or nothing if there is no such file. A forbidden one is refused.
  std::optional<Blob> read(Json uri);
  /// Says what was looked for, and where.
  std::string not_found(Json uri) const;

  std::vector<std::filesystem::path> paths_read() const;
  std::uint64_t bytes_read() const;

 private:
  bool is_allowed(const std::filesystem::path& path) const;
  std::optional<std::filesystem::path> locate(Json uri);

  std::filesystem::path folder_;
  std::filesystem::path asset_root_;
  Notes& notes_;
  std::map<std::filesystem::path, Blob> read_;
};

}  // namespace tripod::scene::gltf
