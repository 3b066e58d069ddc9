#pragma once

#include <string>
#include <string_view>

#include "gpu/instance.hpp"

namespace tripod::gpu {

/// A physical device, and whether Tripod can use it.
struct Adapter {
  std::shared_ptr<Instance> instance;
  VkPhysicalDevice handle = nullptr;
  VkPhysicalDeviceProperties properties{};
  std::uint32_t queue_family = 0;
  std::uint32_t queue_count = 1;  ///< How many to open.
  bool has_timestamps = false;

  std::string name;
  std::string driver;
  bool software = false;
  std::string unusable;  ///< Why it is passed over; empty if it is not.

  std::string_view kind() const { return software ? "software" : "gpu"; }
};

struct Survey {
  std::vector<Adapter> adapters;   ///< GPUs, discrete ones first, then the software device.
  std::vector<std::string> notes;  ///< Why a kind of device is absent.
};

Survey survey_adapters(bool validate = false);

/// `choice` is "auto", "gpu", "software", an index into the survey or part of a name. Only "auto" falls through.
/// GPUs that were passed over are added to `passed_over`, with the reason.
Adapter choose_adapter(std::string_view choice, const Needs& needs, std::vector<std::string>& passed_over);

}  // namespace tripod::gpu
