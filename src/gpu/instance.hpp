#pragma once

#include <mutex>
#include <string>

#include "gpu/vulkan.hpp"

namespace tripod::gpu {

enum class Drivers { system, bundled };

/// What a job asks of Vulkan beyond compute. A headless capture asks nothing, and pays for nothing.
struct Needs {
  bool validate = false;  ///< The validation layers, synchronisation checks included.
  bool graphics = false;  ///< The graphics pipeline, with dynamic rendering.
  bool lanes = false;     ///< Several queues, if the device has them. Each takes time to open.
  std::string surface;    ///< The instance extension of the kind of surface to present to.

  bool operator==(const Needs&) const = default;
};

/// A Vulkan instance that sees either the system's drivers or the bundled software driver alone.
class Instance {
 public:
  Instance(Drivers drivers, Needs needs);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  VkInstance handle() const { return handle_; }
  const Needs& needs() const { return needs_; }
  bool validates() const { return messenger_ != nullptr; }
  /// Throws if the layers have reported an error.
  void check_validation() const;

  Api vk;

 private:
  static VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                             const VkDebugUtilsMessengerCallbackDataEXT* message, void* self);

  Needs needs_;
  VkInstance handle_ = nullptr;
  VkDebugUtilsMessengerEXT messenger_ = nullptr;
  mutable std::mutex mutex_;
  std::vector<std::string> validation_errors_;
};

}  // namespace tripod::gpu
