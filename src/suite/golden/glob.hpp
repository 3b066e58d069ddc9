#pragma once

#include <filesystem>
#include <vector>

namespace tripod::suite {

struct GlobMatch {
  std::filesystem::path path;
  std::filesystem::path tail;  ///< From the first part that has a wildcard.
};

/// The files that match `pattern` under `folder`, sorted. Takes `*`, `?`, `[...]`, and `**` for any depth of folders.
/// No wildcard matches a leading dot. A pattern without one matches nothing.
std::vector<GlobMatch> expand_glob(const std::filesystem::path& folder, const std::filesystem::path& pattern);

}  // namespace tripod::suite
