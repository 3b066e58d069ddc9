#pragma once

#include "gpu/swapchain.hpp"
#include "render/picture.hpp"

namespace tripod::window {

/// Takes finished pictures to a surface, by the route of one profile.
class Presenter {
 public:
  /// Throws if the surface cannot be written as the profile needs.
  Presenter(gpu::Device& device, gpu::Owned<VkSurfaceKHR> surface, bool direct);

  gpu::Swapchain& swapchain() { return swapchain_; }

  /// The picture has the swapchain's size, and is on the device for `direct`, on the host otherwise. The panel, which
  /// may be empty, covers its top left. Returns false if the surface had no image to give.
  bool present(const render::Picture& picture, const Image& panel);

 private:
  /// What one frame in flight reads.
  struct Slot {
    gpu::Buffer upload;
    render::Picture picture;
    VkDescriptorSet images = nullptr;
  };

  void create_layouts();
  std::byte* reserve_upload(Slot& slot, std::size_t size);
  void store(const gpu::Swapchain::Frame& frame, const render::Picture& picture, const Image& panel);
  void upload(const gpu::Swapchain::Frame& frame, const render::Picture& picture, const Image& panel);

  gpu::Device& device_;
  bool direct_;
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  gpu::Owned<VkPipelineLayout> layout_;
  gpu::Owned<VkPipeline> pipeline_;
  std::array<Slot, gpu::Swapchain::frames_in_flight> slots_;
  gpu::Swapchain swapchain_;  ///< Last, because it waits for the device before the rest is destroyed.
};

}  // namespace tripod::window
