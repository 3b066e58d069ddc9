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

/// Something that two captures recorded differently. A side that left an option unset is empty.
struct RequestDifference {
  std::string name;  ///< An option, or "file", "device", "driver" or "version".
  std::string first;
  std::string second;
};

/// None unless Tripod made both images.
std::vector<RequestDifference> request_differences(const ImageMetadata& first, const ImageMetadata& second);

}  // namespace tripod::host
