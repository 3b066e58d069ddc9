#include "host/json.hpp"
#include "suite/golden/results.hpp"

namespace tripod::suite {
namespace {

using host::Json;

Json json_of(const std::vector<Share>& shares) {
  Json list = Json::array();
  for (const Share& share : shares) {
    list.push_back({{"name", share.name}, {"pixels", share.pixels}, {"share", share.share}});
    if (share.index) list.back()["index"] = *share.index;
    if (share.vanished) list.back()["vanished"] = true;
  }
  return list;
}

Json json_of(const ImageResult& image) {
  Json json{{"pass", image.pass},
            {"frame", image.frame},
            {"status", name_of(image.status)},
            {"hash", image.hash},
            {"golden", image.golden.string()}};
  if (!image.problem.empty()) json["problem"] = image.problem;
  if (!image.actual.empty()) json["actual"] = image.actual.string();
  if (!image.heat_map.empty()) json["heat_map"] = image.heat_map.string();
  if (image.diff) json["diff"] = json_of(*image.diff);
  if (const auto& found = image.attribution) {
    json["causes"] = json_of(found->causes);
    json["nodes"] = json_of(found->nodes);
    json["materials"] = json_of(found->materials);
    json["former_nodes"] = json_of(found->former_nodes);
  }
  return json;
}

}  // namespace

Json json_of(const CaseResult& result) {
  Json json{{"name", result.name},
            {"status", name_of(result.status())},
            {"seconds", result.seconds},
            {"failures", result.failures},
            {"images", Json::array()},
            {"counters", Json::object()},
            {"warnings", result.warnings},
            {"command", result.command},
            {"capture_command", result.capture_command}};
  for (const ImageResult& image : result.images) json["images"].push_back(json_of(image));
  for (const auto& [name, value] : result.counters) json["counters"][name] = value ? Json(*value) : Json();
  if (result.error) json["error"] = host::json_of(*result.error);
  return json;
}

Json json_of(const SuiteResult& result) {
  Json json{
      {"suite", result.file.string()}, {"passed", result.exit_code() == 0}, {"device", host::json_of(result.device)},
      {"seconds", result.seconds},     {"counts", Json::object()},          {"cases", Json::array()},
      {"orphans", Json::array()},      {"warnings", result.warnings}};
  using enum CaseResult::Status;
  for (const auto status : {passed, failed, error, updated}) json["counts"][name_of(status)] = result.count(status);
  for (const CaseResult& test : result.cases) json["cases"].push_back(json_of(test));
  for (const std::filesystem::path& orphan : result.orphans) json["orphans"].push_back(orphan.string());
  return json;
}

}  // namespace tripod::suite
