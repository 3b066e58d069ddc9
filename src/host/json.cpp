#include "host/json.hpp"

namespace tripod::host {

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

Json json_of(const DeviceInfo& device) {
  return {{"name", device.name}, {"kind", device.kind}, {"driver", device.driver}};
}

Json json_of(const Error& error) { return {{"code", static_cast<int>(error.code())}, {"message", error.what()}}; }

Json json_of(const Report& report) {
  Json json{{"device", json_of(report.device)}, {"frames", report.frames}, {"captures", Json::array()}};
  for (const Capture& capture : report.captures) {
    json["captures"].push_back({{"path", capture.path.empty() ? Json() : Json(capture.path.string())},
                                {"pass", capture.pass},
                                {"frame", capture.frame},
                                {"hash", capture.hash},
                                {"coverage", capture.coverage}});
  }
  json["camera"] = {{"eye", report.camera.eye},
                    {"forward", report.camera.forward},
                    {"up", report.camera.up},
                    {"view_projection", report.camera.view_projection}};
  json["counters"] = Json::object();
  for (const auto& [name, value] : report.counters) json["counters"][name] = value ? Json(*value) : Json();
  for (const Overlap& overlap : report.overlaps) {
    json["overlaps"].push_back(
        {{"pass", overlap.pass}, {"node", overlap.node}, {"name", overlap.name}, {"pixels", overlap.pixels}});
  }
  json["warnings"] = report.warnings;
  if (report.failure) json["error"] = json_of(*report.failure);
  return json;
}

}  // namespace tripod::host

std::string tripod::to_json(const Report& report) { return host::dump(host::json_of(report), 2); }
