#include "host/provenance.hpp"

#include "host/json.hpp"
#include "tripod/version.hpp"

namespace tripod::host {
namespace {

constexpr const char* key = "Tripod";
constexpr int format_version = 1;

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

}  // namespace tripod::host
