#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

#include "base/blob.hpp"
#include "gpu/adapter.hpp"

namespace tripod::gpu {

enum class Memory {
  device,    ///< Only the device reaches it.
  upload,    ///< The host writes it, in order, and never reads it.
  readback,  ///< The host reads and writes it.
};

/// Shaders reach a buffer by its address; there are no descriptors. Copies share it.
struct Buffer {
  Owned<VkBuffer> handle;
  std::uint64_t address = 0;
  std::size_t size = 0;
  std::byte* mapped = nullptr;  ///< Null for Memory::device.
};

/// An RGBA8 image that can be drawn into, copied, and read by a shader. Copies share it.
struct Image {
  Owned<VkDeviceMemory> memory;
  Owned<VkImage> handle;
  Owned<VkImageView> view;
  VkExtent2D size{};

  static constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
};

/// A command buffer, and the pool that resets it.
struct CommandList {
  Owned<VkCommandPool> pool;
  VkCommandBuffer buffer = nullptr;
};

/// Has one of the two.
struct Pipeline {
  Owned<VkPipeline> handle;
  Owned<VkShaderEXT> shader;
};

/// While it lives, this thread's work goes to that queue of a device, and the buffers that it drops wait for that queue
/// alone. Other threads are in lane 0.
class Lane {
 public:
  explicit Lane(std::size_t index);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();
};

/// A logical device with a compute queue for each lane. It must outlive what it creates. Creation is safe from any
/// thread.
class Device {
 public:
  explicit Device(Adapter adapter);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  const Adapter& adapter() const { return adapter_; }
  const Api& vk() const { return adapter_.instance->vk; }
  VkDevice handle() const { return handle_.get(); }
  /// That of the calling thread's lane.
  VkQueue queue() const;
  VkPipelineLayout layout() const { return layout_.get(); }

  /// Contents are undefined, except on the software device, where they are zero and cost nothing until touched.
  Buffer create_buffer(std::size_t size, Memory memory);
  /// On the software device only: the page-aligned host bytes themselves, with no copy.
  Buffer import_buffer(const Blob& bytes);
  /// A compute shader whose one push constant is the address of its parameters.
  Pipeline create_pipeline(Bytes spirv);
  /// A compute shader with a layout of its own.
  Owned<VkPipeline> create_pipeline(Bytes spirv, VkPipelineLayout layout);
  Image create_image(VkExtent2D size);
  Owned<VkImageView> create_view(VkImage image, VkFormat format);
  CommandList create_command_list();

  /// Waits for all that was submitted or presented. Frames wait on fences instead, as idle_waits() can show.
  void wait_idle();
  std::uint64_t idle_waits() const { return idle_waits_; }

  /// A dropped buffer may still be named by recorded commands, so it lives on in what this returns.
  using Dropped = std::vector<std::shared_ptr<void>>;
  Dropped take_dropped_buffers();
  /// For a device stuck in a shader: nothing of it is destroyed any more, since that would wait for ever.
  void abandon() { abandoned_ = true; }
  bool abandoned() const { return abandoned_; }

  /// Calls a vkCreate function and ties the result to its vkDestroy function.
  template <class Info, class Handle>
  Owned<Handle> create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                       void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle made = nullptr;
    check(make(handle(), &info, nullptr, &made), "create a Vulkan object");
    return own(made, destroy);
  }

 private:
  template <class Handle>
  Owned<Handle> own(Handle made, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    return {made, [this, destroy](Handle dropped) {
              if (!abandoned_) destroy(handle(), dropped, nullptr);
            }};
  }
  Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, Memory memory, const void* next);
  Buffer make_buffer(std::size_t size, Memory memory, const Blob* host);
  Owned<VkShaderEXT> create_shader(VkShaderCodeTypeEXT type, Bytes code);
  std::uint32_t memory_type(std::uint32_t allowed, Memory memory) const;

  Adapter adapter_;
  std::atomic<bool> abandoned_;
  std::uint64_t idle_waits_ = 0;
  Owned<VkDevice> handle_;
  std::vector<VkQueue> queues_;
  VkPhysicalDeviceMemoryProperties memory_{};
  Owned<VkPipelineLayout> layout_;
  std::mutex mutex_;
  std::vector<Dropped> dropped_;  ///< By lane.
};

}  // namespace tripod::gpu
