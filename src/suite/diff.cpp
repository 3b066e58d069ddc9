#include "suite/diff.hpp"

#include <algorithm>

#include "base/confinement.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "host/values.hpp"
#include "image/files.hpp"

namespace tripod::suite {
namespace {

namespace fs = std::filesystem;

enum class Paint { always, if_changed };

FileDiff diff_files(const fs::path& first, const fs::path& second, const Criteria& criteria, const fs::path& output,
                    Paint paint) {
  const auto [before, after] = load_image_pair(first, second);
  FileDiff file{.diff = diff_images(before, after, criteria, !output.empty())};
  Comparison& comparison = file.diff->comparison;
  const Image deltas = std::move(comparison.deltas), flip_errors = std::move(comparison.flip_errors);
  if (!output.empty() && comparison.same_size && (paint == Paint::always || comparison.changed_pixels > 0)) {
    save_image(output, heat_map(after, criteria.flip ? flip_errors : deltas));
    file.heat_map = output;
  }
  return file;
}

std::vector<FileDiff> diff_folders(const fs::path& first, const fs::path& second, const Criteria& criteria,
                                   const fs::path& output) {
  const std::set<fs::path> in_first = image::list_images(first), in_second = image::list_images(second);
  std::vector<fs::path> names;
  std::ranges::set_union(in_first, in_second, std::back_inserter(names));
  if (names.empty()) fail("neither {} nor {} holds an image", first.string(), second.string());

  std::vector<FileDiff> files(names.size());
  parallel_for(names.size(), [&](std::size_t i) {
    const fs::path& name = names[i];
    try {
      if (!in_first.contains(name)) fail("only in {}", second.string());
      if (!in_second.contains(name)) fail("only in {}", first.string());
      files[i] = diff_files(first / name, second / name, criteria,
                            output.empty() ? output : output / heat_map_name(name), Paint::if_changed);
    } catch (const Error& error) {
      files[i].problem = error.what();
    }
    files[i].name = name;
  });
  return files;
}

}  // namespace

Rect parse_region(std::string_view text) {
  const std::vector<std::string_view> parts = host::split(text, ',');
  if (parts.size() != 4) fail("expected X,Y,WIDTH,HEIGHT");
  return {host::parse_count(parts[0]), host::parse_count(parts[1]), host::parse_count(parts[2], 1),
          host::parse_count(parts[3], 1)};
}

Band parse_band(std::string_view text) {
  const std::vector<std::string_view> parts = host::split(text, text.contains(',') ? ',' : '-');
  if (parts.size() != 2) fail("expected LOW,HIGH, in levels from 0 to 255");
  const Band band{host::parse_number(parts[0]), host::parse_number(parts[1])};
  if (band.low > band.high) fail("the band ends before it starts");
  return band;
}

ImageDiff diff_images(const Image& first, const Image& second, const Criteria& criteria, bool keep_maps) {
  const std::optional<Image> mask = criteria.mask.empty() ? std::nullopt : std::optional(load_image(criteria.mask));
  return {.first = first.shape,
          .second = second.shape,
          .tolerance = criteria.tolerance,
          .request_differences = host::request_differences(first.metadata, second.metadata),
          .comparison = compare_images(first, second,
                                       {.tolerance = criteria.tolerance,
                                        .region = criteria.region,
                                        .mask = mask,
                                        .band = criteria.band,
                                        .flip = criteria.flip,
                                        .keep_maps = keep_maps})};
}

bool DiffResult::passed() const { return std::ranges::all_of(files, &FileDiff::passed); }

DiffResult diff_paths(const fs::path& first, const fs::path& second, const Criteria& criteria, const fs::path& output) {
  for (const fs::path& input : {first, second}) check_reachable(input);
  std::error_code absent;
  const bool folders = fs::is_directory(first, absent);
  if (folders != fs::is_directory(second, absent)) {
    const auto& [folder, other] = folders ? std::tie(first, second) : std::tie(second, first);
    fail("{} is a folder, but {} {}; give two files or two folders", folder.string(), other.string(),
         fs::exists(other, absent) ? "is not" : "does not exist");
  }
  for (const fs::path& input : {first, second, criteria.mask}) {
    if (!output.empty() && !input.empty() && is_inside(output, input))
      fail("{}: the heat map would be written over or into {}, which is an input", output.string(), input.string());
  }
  if (folders) return {true, diff_folders(first, second, criteria, output)};
  return {false, {diff_files(first, second, criteria, output, Paint::always)}};
}

}  // namespace tripod::suite
