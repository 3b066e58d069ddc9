#include "suite/golden/glob.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/confinement.hpp"

namespace tripod::suite {
namespace {

namespace fs = std::filesystem;

bool has_wildcard(const fs::path& part) { return part.string().find_first_of("*?[") != std::string::npos; }

void collect(const fs::path& root, const fs::path& tail, std::span<const fs::path> parts, std::set<fs::path>& found) {
  std::error_code absent;
  if (parts.empty()) {
    if (fs::is_regular_file(root / tail, absent)) found.insert(tail);
    return;
  }
  if (!fs::is_directory(root / tail / ".", absent)) return;
  check_reachable(root / tail);
  const bool any_depth = parts.front() == "**";
  if (any_depth) collect(root, tail, parts.subspan(1), found);
  for (const fs::directory_entry& entry : fs::directory_iterator(root / tail / ".", absent)) {
    const fs::path name = entry.path().filename();
    if (fnmatch(parts.front().c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
    // Links may lead in a circle.
    if (!any_depth || !entry.is_symlink(absent)) collect(root, tail / name, parts.subspan(any_depth ? 0 : 1), found);
  }
}

}  // namespace

std::vector<GlobMatch> expand_glob(const fs::path& folder, const fs::path& pattern) {
  const std::vector<fs::path> parts(pattern.begin(), pattern.end());
  const auto first_wild = std::ranges::find_if(parts, has_wildcard);
  if (first_wild == parts.end()) return {};
  const fs::path root = std::ranges::fold_left(parts.begin(), first_wild, folder, std::divides());
  check_reachable(root);
  std::set<fs::path> tails;
  collect(root, {}, {first_wild, parts.end()}, tails);
  std::vector<GlobMatch> matches;
  matches.reserve(tails.size());
  for (const fs::path& tail : tails) matches.push_back({root / tail, tail});
  return matches;
}

}  // namespace tripod::suite
