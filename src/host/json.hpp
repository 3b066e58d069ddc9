#pragma once

#include <nlohmann/json.hpp>

#include "tripod/report.hpp"

namespace tripod::host {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string dump(const Json& json, int indent = -1);

Json json_of(const DeviceInfo& device);
Json json_of(const Error& error);
Json json_of(const Report& report);

}  // namespace tripod::host
