#pragma once

#include <array>
#include <deque>
#include <optional>

#include "gpu/device.hpp"

namespace tripod::gpu {

/// Throws a device Error that names the flag, unless a surface that allows `supported` allows `usage`.
void check_surface_usage(VkImageUsageFlags supported, VkImageUsageFlagBits usage);

/// Hands out a surface's images and presents them, with two frames in flight. Until it is destroyed it waits only on
/// fences.
class Swapchain {
 public:
  static constexpr std::size_t frames_in_flight = 2;

  /// An image in the general layout, and an open command buffer to fill it from.
  struct Frame {
    std::size_t slot = 0;  ///< The device has finished the last frame that had this slot.
    std::uint32_t index = 0;
    VkCommandBuffer commands = nullptr;
    VkImage image = nullptr;
    VkImageView view = nullptr;  ///< For storage usage only.
  };

  /// `usage` is storage or transfer destination. The format has 8 bits a channel, which are shown as they are.
  Swapchain(Device& device, Owned<VkSurfaceKHR> surface, VkImageUsageFlagBits usage);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain() { device_.wait_idle(); }

  bool blue_first() const { return format_ == VK_FORMAT_B8G8R8A8_UNORM; }
  /// Whether the surface has said that the images no longer suit it.
  bool stale() const { return stale_; }
  std::uint64_t builds() const { return builds_; }

  /// Rebuilds the images if they are stale or the window's size has changed, and returns their size: 0x0 if there is
  /// nothing to draw on.
  VkExtent2D fit(VkExtent2D window);
  /// After a fit() that gave a size. Returns nothing if the surface has no image to give now.
  std::optional<Frame> acquire();
  void present(const Frame& frame);

 private:
  struct Slot {
    CommandList list;
    Owned<VkFence> finished;
    Owned<VkSemaphore> acquired;
  };
  struct Target {
    VkImage image;
    Owned<VkImageView> view;
    /// No fence tells when presentation is done with this; only getting the same image again does.
    Owned<VkSemaphore> rendered;
  };
  struct Chain {
    Owned<VkSwapchainKHR> handle;
    std::vector<Target> targets;
    std::uint64_t first_frame = 0;
  };

  VkSurfaceCapabilitiesKHR capabilities() const;
  VkFormat choose_format() const;
  Owned<VkSemaphore> create_semaphore();
  void build(const VkSurfaceCapabilitiesKHR& limits);

  Device& device_;
  Owned<VkSurfaceKHR> surface_;
  VkImageUsageFlagBits usage_;
  VkFormat format_ = VK_FORMAT_UNDEFINED;
  std::array<Slot, frames_in_flight> slots_;
  std::deque<Chain> chains_;  ///< The last is in use; those before it may still be on their way to the screen.
  VkExtent2D window_{}, size_{};
  bool stale_ = true;
  std::uint64_t frames_ = 0, builds_ = 0;
};

}  // namespace tripod::gpu
