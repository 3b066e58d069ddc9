#pragma once

#include <mutex>
#include <string>

#include "gpu/vulkan.hpp"

namespace tripod::gpu {

enum class Drivers { system, bundled };

/// A Vulkan instance that sees either the system's drivers or the bundled software driver alone.
class Instance {
 public:
  /// `validate` turns on the validation layers, synchronisation checks included.
  Instance(Drivers drivers, bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  VkInstance handle() const { return handle_; }
  bool validates() const { return messenger_ != nullptr; }
  /// Throws if the layers have reported an error.
  void check_validation() const;

  Api vk;

 private:
  static VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                             const VkDebugUtilsMessengerCallbackDataEXT* message, void* self);

  VkInstance handle_ = nullptr;
  VkDebugUtilsMessengerEXT messenger_ = nullptr;
  mutable std::mutex mutex_;
  std::vector<std::string> validation_errors_;
};

}  // namespace tripod::gpu
