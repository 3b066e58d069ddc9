#include "host/provenance.hpp"

#include "host/json.hpp"
#include "tripod/version.hpp"

namespace tripod::host {
namespace {

constexpr const char* key = "Tripod";
constexpr int format_version = 1;

/// The record as names and texts. It comes from a file, so anything in it may be missing or of another type.
std::map<std::string, std::string> flattened(const Json& record) {
  std::map<std::string, std::string> fields;
  const auto take = [&](const std::string& name, const Json& object, const std::string& field) {
    if (object.contains(field) && object[field].is_string()) fields[name] = object[field];
  };
  const Json request = record.value("request", Json()), device = record.value("device", Json());
  for (const auto& entry : request.items()) take(entry.key(), request, entry.key());
  take("device", device, "name");
  take("driver", device, "driver");
  take("version", record, "version");
  return fields;
}

}  // namespace

ImageMetadata record_provenance(const Request& request, const Settings& settings, const DeviceInfo& device,
                                const Capture& capture) {
  Json recorded{{"file", request.scene.filename().string()},
                {"pass", capture.pass},
                {"frames", std::to_string(capture.frame + 1)}};
  for (const auto& [name, value] : settings.record) recorded[name] = value;
  return {
      {key,
       dump({{"format", format_version}, {"version", version()}, {"device", json_of(device)}, {"request", recorded}})}};
}

Json read_provenance(const ImageMetadata& metadata) {
  if (!metadata.contains(key)) return nullptr;
  const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < 8; };
  const Json record = Json::parse(metadata.at(key), shallow, false);
  return record.is_object() ? record : Json();
}

std::vector<RequestDifference> request_differences(const ImageMetadata& first, const ImageMetadata& second) {
  const Json first_record = read_provenance(first), second_record = read_provenance(second);
  if (first_record.is_null() || second_record.is_null()) return {};
  std::map<std::string, RequestDifference> fields;
  for (const auto& [name, text] : flattened(first_record)) fields[name].first = text;
  for (const auto& [name, text] : flattened(second_record)) fields[name].second = text;
  std::vector<RequestDifference> differences;
  for (const auto& [name, field] : fields) {
    if (field.first != field.second) differences.push_back({name, field.first, field.second});
  }
  return differences;
}

}  // namespace tripod::host
