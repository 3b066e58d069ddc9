#pragma once

#include <nlohmann/json.hpp>

#include "tripod/report.hpp"

namespace tripod::host {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string dump(const Json& json, int indent = -1);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const DeviceInfo& device);
Json json_of(const Error& error);
Json json_of(const CameraReport& camera);
Json json_of(const Capture& capture);
Json json_of(const Convergence& convergence);
Json json_of(const PassTiming& timing);
Json json_of(const Report& report);

}  // namespace tripod::host
