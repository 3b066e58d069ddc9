#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <filesystem>
#include <memory>
#include <type_traits>
#include <vector>

// clang-format off
#define TRIPOD_VULKAN_FUNCTIONS(F) \
  F(DestroyInstance) F(EnumeratePhysicalDevices) F(GetPhysicalDeviceProperties2) F(GetPhysicalDeviceFeatures2) \
  F(GetPhysicalDeviceMemoryProperties) F(GetPhysicalDeviceQueueFamilyProperties) \
  F(CreateDebugUtilsMessengerEXT) F(DestroyDebugUtilsMessengerEXT) \
  F(CreateDevice) F(DestroyDevice) F(GetDeviceQueue) F(QueueSubmit) \
  F(CreateBuffer) F(DestroyBuffer) F(GetBufferMemoryRequirements) F(BindBufferMemory) F(GetBufferDeviceAddress) \
  F(AllocateMemory) F(FreeMemory) F(MapMemory) \
  F(CreateShaderModule) F(DestroyShaderModule) F(CreatePipelineLayout) F(DestroyPipelineLayout) \
  F(CreateComputePipelines) F(DestroyPipeline) \
  F(CreateShadersEXT) F(DestroyShaderEXT) F(GetShaderBinaryDataEXT) F(CmdBindShadersEXT) \
  F(CreateCommandPool) F(DestroyCommandPool) F(ResetCommandPool) F(AllocateCommandBuffers) \
  F(BeginCommandBuffer) F(EndCommandBuffer) F(CreateFence) F(DestroyFence) F(WaitForFences) F(ResetFences) \
  F(CreateQueryPool) F(DestroyQueryPool) F(GetQueryPoolResults) F(CmdResetQueryPool) F(CmdWriteTimestamp) \
  F(CmdBindPipeline) F(CmdPushConstants) F(CmdDispatch) F(CmdPipelineBarrier) \
  F(CmdFillBuffer) F(CmdCopyBuffer) \
  F(CreateImage) F(DestroyImage) F(GetImageMemoryRequirements) F(BindImageMemory) F(CreateImageView) F(DestroyImageView) \
  F(CmdClearColorImage) F(CmdCopyImageToBuffer) F(CmdCopyBufferToImage) \
  F(CreateDescriptorSetLayout) F(DestroyDescriptorSetLayout) F(CreateDescriptorPool) F(DestroyDescriptorPool) \
  F(AllocateDescriptorSets) F(UpdateDescriptorSets) F(CmdBindDescriptorSets) \
  F(DestroySurfaceKHR) F(GetPhysicalDeviceSurfaceSupportKHR) F(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
  F(GetPhysicalDeviceSurfaceFormatsKHR) F(GetPhysicalDeviceFormatProperties) \
  F(CreateSwapchainKHR) F(DestroySwapchainKHR) F(GetSwapchainImagesKHR) F(AcquireNextImageKHR) F(QueuePresentKHR) \
  F(CreateSemaphore) F(DestroySemaphore) F(QueueWaitIdle)
// clang-format on

namespace tripod::gpu {

/// One instance's entry points, without their `vk` prefix.
struct Api {
#define TRIPOD_DECLARE(name) PFN_vk##name name = nullptr;
  TRIPOD_VULKAN_FUNCTIONS(TRIPOD_DECLARE)
#undef TRIPOD_DECLARE
};

/// A handle that is destroyed with its last copy.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Throws a device Error that names `action` unless the result is a success.
void check(VkResult result, const char* action);

inline constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/// Between the top left of an image and a buffer of tightly packed rows.
inline VkBufferImageCopy packed_rows(VkExtent2D size) {
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {size.width, size.height, 1}};
}

/// Changes an image's layout. Every command after this sees all that those before it wrote, there or anywhere else.
void transition(const Api& vk, VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

/// Vulkan's count-then-fill idiom.
template <class T, class Function, class... Args>
std::vector<T> enumerate(Function function, Args... args) {
  std::uint32_t count = 0;
  function(args..., &count, nullptr);
  std::vector<T> items(count);
  function(args..., &count, items.data());
  items.resize(count);
  return items;
}

struct Loader {
  PFN_vkGetInstanceProcAddr get_proc;
  std::filesystem::path folder;  ///< The bundled driver and the validation layers are installed beside the loader.
};

/// Opens the Vulkan loader and sets the variables through which it and the software driver are configured.
/// The first call changes the environment, so it should come before other threads start.
const Loader& loader();

}  // namespace tripod::gpu
