#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host/settings.hpp"
#include "tripod/report.hpp"

// A capture's record of how it was made: with no time and no folder in it, so that the same request gives the same
// file.
namespace tripod::host {

ImageMetadata record_provenance(const Request& request, const Settings& settings, const DeviceInfo& device,
                                const Capture& capture);

/// An object with `format`, `version`, `device` and `request`; null if Tripod did not make the image.
nlohmann::ordered_json read_provenance(const ImageMetadata& metadata);

}  // namespace tripod::host
