#include <ranges>

#include "base/format.hpp"
#include "host/json.hpp"
#include "suite/diff.hpp"

namespace tripod::suite {
namespace {

using host::Json;

constexpr std::size_t regions_described = 5;

/// JSON has no infinity: the PSNR of equal images and an absent limit are null.
Json finite(double value) { return std::isfinite(value) ? Json(value) : Json(); }
Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json measurements(const Comparison& comparison) {
  Json json{
      {"compared_pixels", comparison.compared_pixels},
      {"changed_pixels", comparison.changed_pixels},
      {"max_delta", comparison.max_delta},
      {"mean_delta", comparison.mean_delta},
      {"mean_change", comparison.mean_change},
      {"psnr", finite(comparison.psnr)},
      {"outliers", comparison.outliers},
      {"outlier_share", static_cast<double>(comparison.outliers) / static_cast<double>(comparison.compared_pixels)},
      {"worst_cluster", comparison.worst_cluster},
      {"worst_drift", comparison.worst_drift},
      {"region_count", comparison.region_count},
      {"regions", Json::array()}};
  for (const auto& [box, pixels, max_delta] : comparison.regions) {
    json["regions"].push_back({{"x", box.x},
                               {"y", box.y},
                               {"width", box.width},
                               {"height", box.height},
                               {"pixels", pixels},
                               {"max_delta", max_delta}});
  }
  if (comparison.flip_mean) json["flip_mean"] = *comparison.flip_mean;
  return json;
}

Json json_of(const FileDiff& file) {
  Json json = file.name.empty() ? Json::object() : Json{{"name", file.name.string()}};
  json.update(file.diff ? json_of(*file.diff) : Json{{"passed", false}, {"failures", Json::array({file.problem})}});
  if (!file.heat_map.empty()) json["heat_map"] = file.heat_map.string();
  return json;
}

std::string describe(const host::RequestDifference& difference) {
  const auto shown = [](const std::string& text) { return text.empty() ? "not set" : formatted("{:?}", text); };
  return formatted("  {:?}: {} against {}", difference.name, shown(difference.first), shown(difference.second));
}

void describe_changes(const Comparison& comparison, std::vector<std::string>& lines) {
  lines.push_back(formatted(
      "changed pixels {}, max delta {:.4g}, mean delta {:.4g}, mean change {:+.4g}, PSNR {:.1f} dB",
      comparison.changed_pixels, comparison.max_delta, comparison.mean_delta, comparison.mean_change, comparison.psnr));
  for (const auto& [box, pixels, max_delta] : comparison.regions | std::views::take(regions_described)) {
    lines.push_back(formatted("region {},{},{},{}: {} pixels, max delta {:.4g}", box.x, box.y, box.width, box.height,
                              pixels, max_delta));
  }
  if (comparison.region_count > regions_described)
    lines.push_back(formatted("and {} more regions", comparison.region_count - regions_described));
}

std::vector<std::string> describe(const FileDiff& file) {
  std::vector<std::string> lines = file.diff ? describe(*file.diff) : std::vector{file.problem};
  if (!file.heat_map.empty()) lines.push_back("heat map: " + file.heat_map.string());
  return lines;
}

}  // namespace

Json json_of(const ImageDiff& diff) {
  const Tolerance& limit = diff.tolerance;
  Json json{{"request_differences", Json::array()},
            {"passed", diff.comparison.passed()},
            {"failures", diff.comparison.failures},
            {"sizes", Json::array({{diff.first.width, diff.first.height}, {diff.second.width, diff.second.height}})},
            {"tolerance",
             {{"channel", finite(limit.channel)},
              {"share", limit.share},
              {"mean", finite(limit.mean)},
              {"cluster", finite(limit.cluster)},
              {"drift", finite(limit.drift)}}}};
  for (const auto& [name, first, second] : diff.request_differences) {
    json["request_differences"].push_back(
        {{"name", name}, {"first", text_or_null(first)}, {"second", text_or_null(second)}});
  }
  const Json measured = measurements(diff.comparison);
  for (const auto& [name, value] : measured.items()) json[name] = diff.comparison.same_size ? value : Json();
  return json;
}

Json json_of(const DiffResult& result) {
  if (!result.folders) return json_of(result.files.front());
  Json json{{"passed", result.passed()}, {"files", Json::array()}};
  for (const FileDiff& file : result.files) json["files"].push_back(json_of(file));
  return json;
}

std::vector<std::string> describe(const ImageDiff& diff) {
  const Comparison& comparison = diff.comparison;
  std::vector<std::string> lines;
  if (!diff.request_differences.empty()) lines.emplace_back("the two were captured with different requests:");
  for (const host::RequestDifference& difference : diff.request_differences) lines.push_back(describe(difference));
  for (const std::string& failure : comparison.failures) lines.push_back("different: " + failure);
  if (comparison.passed()) lines.emplace_back(comparison.changed_pixels == 0 ? "identical" : "within tolerance");
  if (comparison.changed_pixels > 0) describe_changes(comparison, lines);
  if (comparison.flip_mean) lines.push_back(formatted("mean FLIP {:.6f}", *comparison.flip_mean));
  return lines;
}

std::vector<std::string> describe(const DiffResult& result) {
  if (!result.folders) return describe(result.files.front());
  std::vector<std::string> lines;
  for (const FileDiff& file : result.files) {
    if (file.passed() && file.diff->comparison.changed_pixels == 0) continue;
    lines.push_back(file.name.string() + ":");
    for (const std::string& line : describe(file)) lines.push_back("  " + line);
  }
  lines.push_back(
      formatted("{} of {} images match", std::ranges::count_if(result.files, &FileDiff::passed), result.files.size()));
  return lines;
}

}  // namespace tripod::suite
