#pragma once

#include "host/provenance.hpp"
#include "tripod/compare.hpp"

namespace tripod::suite {

/// How two images are compared, as `tripod diff` and a suite's case both say it.
struct Criteria {
  Tolerance tolerance;
  std::optional<Rect> region;
  std::optional<Band> band;
  std::filesystem::path mask;
  bool flip = false;
};

/// "X,Y,WIDTH,HEIGHT".
Rect parse_region(std::string_view text);
/// "LOW,HIGH" or "LOW-HIGH".
Band parse_band(std::string_view text);

struct ImageDiff {
  ImageShape first;
  ImageShape second;
  Tolerance tolerance;
  std::vector<host::RequestDifference> request_differences;
  Comparison comparison;
};

ImageDiff diff_images(const Image& first, const Image& second, const Criteria& criteria, bool keep_maps);

/// Appending, not replacing, keeps the maps of a.exr and a.png apart.
inline std::filesystem::path heat_map_name(const std::filesystem::path& name) { return name.string() + ".diff.png"; }

struct FileDiff {
  std::filesystem::path name;      ///< Within the two folders; empty for a pair of files.
  std::optional<ImageDiff> diff;   ///< Without its maps.
  std::string problem;             ///< Why there is no `diff`: one side is missing or cannot be read.
  std::filesystem::path heat_map;  ///< If one was written.

  bool passed() const { return diff && diff->comparison.passed(); }
};

struct DiffResult {
  bool folders = false;
  std::vector<FileDiff> files;

  bool passed() const;
};

/// Compares two files, or the images of the same name in two folders. `output`, if given, is the heat map's file; for
/// folders it is a folder, which gets one for each pair that changed.
DiffResult diff_paths(const std::filesystem::path& first, const std::filesystem::path& second, const Criteria& criteria,
                      const std::filesystem::path& output = {});

/// As `tripod diff --json` prints it.
nlohmann::ordered_json json_of(const DiffResult& result);
nlohmann::ordered_json json_of(const ImageDiff& diff);

/// Lines for people. What makes the comparison suspect comes first.
std::vector<std::string> describe(const DiffResult& result);
std::vector<std::string> describe(const ImageDiff& diff);

}  // namespace tripod::suite
