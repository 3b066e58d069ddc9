#include "host/json.hpp"

namespace tripod::host {

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

Json json_of(const DeviceInfo& device) {
  return {{"name", device.name}, {"kind", device.kind}, {"driver", device.driver}};
}

Json json_of(const Error& error) { return {{"code", static_cast<int>(error.code())}, {"message", error.what()}}; }

Json json_of(const CameraReport& camera) {
  return {
      {"eye", camera.eye}, {"forward", camera.forward}, {"up", camera.up}, {"view_projection", camera.view_projection}};
}

Json json_of(const Capture& capture) {
  Json json{{"path", capture.path.empty() ? Json() : Json(capture.path.string())},
            {"pass", capture.pass},
            {"frame", capture.frame},
            {"hash", capture.hash},
            {"coverage", capture.coverage}};
  if (!capture.name.empty()) json["name"] = capture.name;
  if (const auto& change = capture.change)
    json["change"] = {{"mean", change->mean}, {"worst_tile", change->worst_tile}, {"tile_at", change->tile_at}};
  return json;
}

Json json_of(const Convergence& convergence) {
  Json json{{"settled_at", or_null(convergence.settled_at)}, {"tolerance", convergence.tolerance}};
  for (const Convergence::Step& step : convergence.steps)
    json["steps"].push_back({{"frames", step.frames}, {"mean", step.mean}, {"change", or_null(step.change)}});
  return json;
}

Json json_of(const PassTiming& timing) {
  return {{"pass", timing.pass}, {"frames", timing.frames}, {"median_ms", timing.median_ms}, {"p95_ms", timing.p95_ms}};
}

static Json json_of(const PhysicsReport& physics) {
  Json json{{"bodies", Json::array()}, {"mismatches", physics.mismatches ? Json::array() : Json()}, {"walk", nullptr}};
  for (const BodyReport& body : physics.bodies) {
    json["bodies"].push_back({{"node", body.node},
                              {"name", body.name},
                              {"position", body.position},
                              {"rotation", body.rotation},
                              {"velocity", body.velocity},
                              {"asleep", body.asleep}});
  }
  for (const ColliderMismatch& mismatch : physics.mismatches.value_or(std::vector<ColliderMismatch>())) {
    json["mismatches"].push_back({{"node", mismatch.node},
                                  {"name", mismatch.name},
                                  {"distance", mismatch.distance},
                                  {"mesh_outside", mismatch.mesh_outside},
                                  {"collider_away", mismatch.collider_away}});
  }
  if (const auto& walk = physics.walk) {
    json["walk"] = {{"asked", walk->asked}, {"covered", walk->covered}, {"stuck_at", or_null(walk->stuck_at)}};
    if (walk->stuck_at) json["walk"]["covered_until_stuck"] = walk->covered_until_stuck;
  }
  return json;
}

Json json_of(const Report& report) {
  Json json{{"device", json_of(report.device)}, {"frames", report.frames}, {"captures", Json::array()}};
  for (const Capture& capture : report.captures) json["captures"].push_back(json_of(capture));
  if (!report.profile.empty()) json["profile"] = report.profile;
  json["camera"] = json_of(report.camera);
  if (report.exposure) json["exposure"] = *report.exposure;
  json["counters"] = Json::object();
  json["counter_sources"] = Json::object();
  for (const auto& [name, value] : report.counters) json["counters"][name] = or_null(value);
  for (const auto& [name, info] : report.counter_info) json["counter_sources"][name] = info.source;
  json["timings"] = nullptr;
  for (const PassTiming& timing : report.timings.value_or(std::vector<PassTiming>()))
    json["timings"].push_back(json_of(timing));
  if (report.convergence) json["convergence"] = json_of(*report.convergence);
  for (const Overlap& overlap : report.overlaps) {
    json["overlaps"].push_back(
        {{"pass", overlap.pass}, {"node", overlap.node}, {"name", overlap.name}, {"pixels", overlap.pixels}});
  }
  if (report.physics) json["physics"] = json_of(*report.physics);
  json["warnings"] = report.warnings;
  if (report.failure) json["error"] = json_of(*report.failure);
  return json;
}

}  // namespace tripod::host

std::string tripod::to_json(const Report& report) { return host::dump(host::json_of(report), 2); }
