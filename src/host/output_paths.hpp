#pragma once

#include <set>

#include "host/settings.hpp"
#include "tripod/report.hpp"

namespace tripod::host {

/// Refuses to write over a file that the scene is made from.
void check_not_an_input(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs);

/// Turns the request's output into the path of each capture.
class OutputPaths {
 public:
  /// Refuses an output that a later capture of the run would overwrite.
  OutputPaths(const Settings& settings, std::vector<std::filesystem::path> inputs);

  /// Whether the strip's frames share a file, as an animation.
  bool animates() const { return animates_; }
  /// Empty if the request names no output. Ask once for each capture.
  std::filesystem::path path_of(const Capture& capture);

 private:
  std::string pattern_;
  std::vector<std::filesystem::path> inputs_;
  bool sheet_;
  bool animates_ = false;
  std::set<std::string> names_used_;
};

}  // namespace tripod::host
