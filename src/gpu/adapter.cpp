#include "gpu/adapter.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"

namespace tripod::gpu {
namespace {

constexpr std::uint32_t most_lanes = 8;

std::string missing_feature(const Adapter& adapter) {
  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12};
  adapter.instance->vk.GetPhysicalDeviceFeatures2(adapter.handle, &core);
  const Needs& asked = adapter.instance->needs();
  const std::pair<bool, const char*> needs[] = {
      {!asked.graphics || adapter.properties.apiVersion >= VK_API_VERSION_1_3, "Vulkan 1.3, which a painter needs"},
      {asked.surface.empty() || core.features.shaderStorageImageWriteWithoutFormat,
       "shaderStorageImageWriteWithoutFormat"},
      {core.features.shaderInt64, "shaderInt64"},
      {v12.shaderBufferInt64Atomics, "shaderBufferInt64Atomics"},
      {v12.bufferDeviceAddress, "bufferDeviceAddress"},
      {v12.scalarBlockLayout, "scalarBlockLayout"},
  };
  for (const auto& [present, name] : needs) {
    if (!present) return formatted("it lacks {}", name);
  }
  return {};
}

/// A GPU's graphics queues take turns, where those that can only compute run side by side.
bool runs_side_by_side(const VkQueueFamilyProperties& family) {
  return (family.queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT)) == VK_QUEUE_COMPUTE_BIT &&
         family.queueCount > 1;
}

Adapter inspect(const std::shared_ptr<Instance>& instance, VkPhysicalDevice handle) {
  VkPhysicalDeviceProperties2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  instance->vk.GetPhysicalDeviceProperties2(handle, &core);
  Adapter adapter{.instance = instance,
                  .handle = handle,
                  .properties = core.properties,
                  .name = core.properties.deviceName,
                  .software = core.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                  .unusable = "it lacks Vulkan 1.2"};
  if (core.properties.apiVersion < VK_API_VERSION_1_2) return adapter;

  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in.
  VkPhysicalDeviceVulkan12Properties v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  core.pNext = &v12;
  instance->vk.GetPhysicalDeviceProperties2(handle, &core);
  adapter.driver = formatted("{} {}", v12.driverName, v12.driverInfo);
  adapter.unusable = missing_feature(adapter);

  const auto families = enumerate<VkQueueFamilyProperties>(instance->vk.GetPhysicalDeviceQueueFamilyProperties, handle);
  const VkQueueFlags work = VK_QUEUE_COMPUTE_BIT | (instance->needs().graphics ? VK_QUEUE_GRAPHICS_BIT : 0);
  const Needs& needs = instance->needs();
  auto compute = std::ranges::find_if(families, runs_side_by_side);
  if (compute == families.end() || !needs.lanes || needs.graphics || !needs.surface.empty())
    compute = std::ranges::find_if(families, [&](auto& family) { return (family.queueFlags & work) == work; });
  if (compute == families.end()) {
    adapter.unusable = instance->needs().graphics ? "it has no graphics queue" : "it has no compute queue";
  } else {
    adapter.queue_family = compute - families.begin();
    if (needs.lanes) adapter.queue_count = std::min(compute->queueCount, most_lanes);
    adapter.has_timestamps = compute->timestampValidBits > 0;
  }
  return adapter;
}

void add_adapters(Survey& survey, Drivers drivers, const Needs& needs) {
  const bool bundled = drivers == Drivers::bundled;
  const std::size_t before = survey.adapters.size();
  try {
    const auto instance = std::make_shared<Instance>(drivers, needs);
    for (auto* handle : enumerate<VkPhysicalDevice>(instance->vk.EnumeratePhysicalDevices, instance->handle())) {
      Adapter adapter = inspect(instance, handle);
      if (bundled && !adapter.driver.contains("Mesa " TRIPOD_LAVAPIPE_VERSION)) {
        adapter.unusable = formatted("it is {}, not the pinned Mesa {}", adapter.driver, TRIPOD_LAVAPIPE_VERSION);
      }
      if (adapter.software == bundled) survey.adapters.push_back(std::move(adapter));
    }
    if (survey.adapters.size() == before) fail("the installed Vulkan drivers found none");
  } catch (const Error& error) {
    survey.notes.push_back(formatted("no {}: {}", bundled ? "software device" : "GPU", error.what()));
  }
  std::ranges::stable_partition(survey.adapters | std::views::drop(before), [](const Adapter& adapter) {
    return adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  });
}

bool matches(const Adapter& adapter, std::size_t index, std::string_view choice) {
  if (choice == "auto" || choice == adapter.kind()) return true;
  if (std::ranges::all_of(choice, [](unsigned char c) { return std::isdigit(c); }))
    return choice == std::to_string(index);
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return !std::ranges::search(adapter.name, choice, {}, lower, lower).empty();
}

}  // namespace

Survey survey_adapters(bool validate) {
  Survey survey;
  for (const Drivers drivers : {Drivers::system, Drivers::bundled})
    add_adapters(survey, drivers, {.validate = validate});
  return survey;
}

Adapter choose_adapter(std::string_view choice, const Needs& needs, std::vector<std::string>& passed_over) {
  Survey survey;
  std::size_t index = 0;
  std::string seen;
  // Each kind of driver is slow to load, so it is loaded only if it could be the answer.
  for (const Drivers drivers : {Drivers::system, Drivers::bundled}) {
    if (choice == (drivers == Drivers::system ? "software" : "gpu")) continue;
    add_adapters(survey, drivers, needs);
    for (; index < survey.adapters.size(); ++index) {
      const Adapter& adapter = survey.adapters[index];
      if (!matches(adapter, index, choice)) {
        seen += formatted("; device {} is {}", index, adapter.name);
      } else if (adapter.unusable.empty()) {
        return adapter;
      } else {
        passed_over.push_back(formatted("{} was passed over: {}", adapter.name, adapter.unusable));
        seen += "; " + passed_over.back();
      }
    }
  }
  for (const std::string& note : survey.notes) seen += "; " + note;
  fail(ErrorCode::device, "--device {}: no usable device{} (`tripod devices` lists them)", choice, seen);
}

}  // namespace tripod::gpu
