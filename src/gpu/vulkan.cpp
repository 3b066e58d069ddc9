#include "gpu/vulkan.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <thread>

#include "base/cache.hpp"
#include "base/error.hpp"

namespace tripod::gpu {
namespace {

std::string describe(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
    case VK_ERROR_DEVICE_LOST: return "the device was lost";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver failed to initialise";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no Vulkan driver could be loaded (NVIDIA's also needs libEGL.so.1)";
    case VK_ERROR_LAYER_NOT_PRESENT: return "the validation layers are not installed";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "the driver lacks an extension that is needed";
    case VK_ERROR_SURFACE_LOST_KHR: return "the window was lost";
    default: return formatted("Vulkan error {}", static_cast<int>(result));
  }
}

void configure_drivers(const std::filesystem::path& folder) {
  // The bundled lavapipe is loaded directly. Any other would only cost the time to load its LLVM.
  setenv("VK_LOADER_DRIVERS_DISABLE", "*lvp*", 0);
  // These would change the software device's pixels, or the width of its subgroups.
  setenv("LP_NATIVE_VECTOR_WIDTH", "256", 1);
  for (const char* name : {"GALLIVM_PERF", "LP_PERF", "GALLIUM_NOSSE", "GALLIUM_OVERRIDE_CPU_CAPS"}) unsetenv(name);
  // It splits a dispatch evenly and in advance, so with a thread a core, one that shares its core holds up the rest.
  setenv("LP_NUM_THREADS", std::to_string(2 * std::thread::hardware_concurrency()).c_str(), 0);
  setenv("VK_ADD_LAYER_PATH", (folder.parent_path() / "share/vulkan/explicit_layer.d").c_str(), 0);
  if (const auto& cache = Cache::shared().folder(); cache.empty()) {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  } else {
    std::error_code ignored;
    std::filesystem::create_directories(cache, ignored);
    setenv("MESA_SHADER_CACHE_DIR", cache.c_str(), 0);
    setenv("MESA_SHADER_CACHE_MAX_SIZE", "256M", 0);
  }
}

Loader open_loader() {
  void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) fail(ErrorCode::device, "cannot load Vulkan: {}", dlerror());
  void* entry = dlsym(library, "vkGetInstanceProcAddr");
  Dl_info where{};
  if (!dladdr(entry, &where)) fail(ErrorCode::device, "libvulkan.so.1 is not a Vulkan loader");
  const std::filesystem::path folder = std::filesystem::canonical(where.dli_fname).parent_path();
  configure_drivers(folder);
  return {reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry), folder};
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result < 0) fail(ErrorCode::device, "cannot {}: {}", action, describe(result));
}

void transition(const Api& vk, VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  const VkImageMemoryBarrier layout{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = memory.srcAccessMask,
                                    .dstAccessMask = memory.dstAccessMask,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = whole_image};
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vk.CmdPipelineBarrier(commands, all, all, 0, 1, &memory, 0, nullptr, 1, &layout);
}

const Loader& loader() {
  static const Loader opened = open_loader();
  return opened;
}

}  // namespace tripod::gpu
