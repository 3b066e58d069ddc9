#pragma once

#include <filesystem>

namespace tripod {

/// From now on, base/file.hpp reads and writes only under this folder. Call it before the process starts a thread.
void confine_files_to(const std::filesystem::path& root);

/// Throws if files are confined and the path leads outside, whether or not it exists. Code that lists, removes or looks
/// for a user's files without base/file.hpp calls this first.
void check_reachable(const std::filesystem::path& path);

/// Lifts the confinement on this thread while it lives, for files whose names no user chose.
class OwnFiles {
 public:
  OwnFiles();
  OwnFiles(const OwnFiles&) = delete;
  OwnFiles& operator=(const OwnFiles&) = delete;
  ~OwnFiles();
};

}  // namespace tripod
