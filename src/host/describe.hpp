#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tripod/request.hpp"

namespace tripod::host {

class Resources;

/// What `tripod info` says of the request's scene, or of the image that it names instead.
nlohmann::ordered_json describe_file(const Request& request, Resources& resources);

/// `devices`, in the order that --device counts them, and `warnings`, which say why a kind is absent.
nlohmann::ordered_json describe_devices();

}  // namespace tripod::host
