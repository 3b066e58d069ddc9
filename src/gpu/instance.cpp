#include "gpu/instance.hpp"

#include <dlfcn.h>

#include <array>

#include "base/error.hpp"

namespace tripod::gpu {
namespace {

/// These steps take a fifth of the time in which the driver makes machine code, and that code runs no slower without
/// them. None has a say in a result.
void skip_fruitless_optimisations(void* driver) {
  constexpr std::array options{"tripod", "-post-RA-scheduler=false", "-disable-machine-licm", "-disable-machine-sink"};
  using Parse = void (*)(int, const char* const*, const char*);
  reinterpret_cast<Parse>(dlsym(driver, "LLVMParseCommandLineOptions"))(options.size(), options.data(), nullptr);
}

PFN_vkGetInstanceProcAddrLUNARG open_bundled_driver() {
  const std::filesystem::path path = loader().folder / "libvulkan_lvp.so";
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) fail(ErrorCode::device, "the software driver is not installed ({})", dlerror());
  skip_fruitless_optimisations(library);
  return reinterpret_cast<PFN_vkGetInstanceProcAddrLUNARG>(dlsym(library, "vk_icdGetInstanceProcAddr"));
}

}  // namespace

Instance::Instance(Drivers drivers, Needs needs) : needs_(std::move(needs)) {
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "tripod", .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  std::vector<const char*> extensions;
  if (!needs_.surface.empty()) extensions = {VK_KHR_SURFACE_EXTENSION_NAME, needs_.surface.c_str()};

  VkDirectDriverLoadingInfoLUNARG driver{.sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_INFO_LUNARG};
  const VkDirectDriverLoadingListLUNARG only_driver{.sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_LIST_LUNARG,
                                                    .mode = VK_DIRECT_DRIVER_LOADING_MODE_EXCLUSIVE_LUNARG,
                                                    .driverCount = 1,
                                                    .pDrivers = &driver};
  if (drivers == Drivers::bundled) {
    static const PFN_vkGetInstanceProcAddrLUNARG bundled = open_bundled_driver();
    driver.pfnGetInstanceProcAddr = bundled;
    extensions.push_back(VK_LUNARG_DIRECT_DRIVER_LOADING_EXTENSION_NAME);
    info.pNext = &only_driver;
  }

  const char* layer = "VK_LAYER_KHRONOS_validation";
  const VkBool32 on = VK_TRUE;
  const VkLayerSettingEXT synchronisation{layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on};
  const VkLayerSettingsCreateInfoEXT settings{.sType = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                              .pNext = info.pNext,
                                              .settingCount = 1,
                                              .pSettings = &synchronisation};
  if (needs_.validate) {
    extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_LAYER_SETTINGS_EXTENSION_NAME});
    info.pNext = &settings;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
  }
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();

  const auto get_proc = loader().get_proc;
  check(reinterpret_cast<PFN_vkCreateInstance>(get_proc(nullptr, "vkCreateInstance"))(&info, nullptr, &handle_),
        (needs_.surface.empty() ? "start Vulkan" : "start Vulkan with " + needs_.surface).c_str());
#define TRIPOD_LOAD(name) vk.name = reinterpret_cast<PFN_vk##name>(get_proc(handle_, "vk" #name));
  TRIPOD_VULKAN_FUNCTIONS(TRIPOD_LOAD)
#undef TRIPOD_LOAD

  if (needs_.validate) {
    const VkDebugUtilsMessengerCreateInfoEXT messenger{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                       .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                       .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                       .pfnUserCallback = on_message,
                                                       .pUserData = this};
    check(vk.CreateDebugUtilsMessengerEXT(handle_, &messenger, nullptr, &messenger_),
          "listen to the validation layers");
  }
}

Instance::~Instance() {
  if (messenger_) vk.DestroyDebugUtilsMessengerEXT(handle_, messenger_, nullptr);
  vk.DestroyInstance(handle_, nullptr);
}

VkBool32 Instance::on_message(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                              const VkDebugUtilsMessengerCallbackDataEXT* message, void* self) {
  auto& instance = *static_cast<Instance*>(self);
  const std::scoped_lock lock(instance.mutex_);
  instance.validation_errors_.emplace_back(message->pMessage);
  return VK_FALSE;
}

void Instance::check_validation() const {
  const std::scoped_lock lock(mutex_);
  if (validation_errors_.empty()) return;
  fail(ErrorCode::check_failed, "{} Vulkan validation errors; the first: {}", validation_errors_.size(),
       validation_errors_.front());
}

}  // namespace tripod::gpu
