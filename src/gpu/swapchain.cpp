#include "gpu/swapchain.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace tripod::gpu {
namespace {

/// A covered window may be given no image for as long as it stays covered, and its events must still be read.
constexpr std::uint64_t acquire_nanoseconds = 1'000'000'000;

VkExtent2D size_for(VkExtent2D window, const VkSurfaceCapabilitiesKHR& limits) {
  if (limits.currentExtent.width != UINT32_MAX) return limits.currentExtent;
  return {std::clamp(window.width, limits.minImageExtent.width, limits.maxImageExtent.width),
          std::clamp(window.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
}

bool is_empty(VkExtent2D size) { return size.width == 0 || size.height == 0; }

}  // namespace

void check_surface_usage(VkImageUsageFlags supported, VkImageUsageFlagBits usage) {
  if (supported & usage) return;
  fail(ErrorCode::device, "the surface does not support {}",
       usage == VK_IMAGE_USAGE_STORAGE_BIT ? "VK_IMAGE_USAGE_STORAGE_BIT" : "VK_IMAGE_USAGE_TRANSFER_DST_BIT");
}

Swapchain::Swapchain(Device& device, Owned<VkSurfaceKHR> surface, VkImageUsageFlagBits usage)
    : device_(device), surface_(std::move(surface)), usage_(usage) {
  const Api& vk = device.vk();
  const Adapter& adapter = device.adapter();
  VkBool32 presents = VK_FALSE;
  check(vk.GetPhysicalDeviceSurfaceSupportKHR(adapter.handle, adapter.queue_family, surface_.get(), &presents),
        "query the surface");
  if (!presents) fail(ErrorCode::device, "{} cannot present to this display; try --device software", adapter.name);
  check_surface_usage(capabilities().supportedUsageFlags, usage);
  format_ = choose_format();
  for (Slot& slot : slots_) {
    slot = {device.create_command_list(),
            device.create(vk.CreateFence, vk.DestroyFence,
                          {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT}),
            create_semaphore()};
  }
}

VkSurfaceCapabilitiesKHR Swapchain::capabilities() const {
  VkSurfaceCapabilitiesKHR limits;
  check(device_.vk().GetPhysicalDeviceSurfaceCapabilitiesKHR(device_.adapter().handle, surface_.get(), &limits),
        "query the surface");
  return limits;
}

VkFormat Swapchain::choose_format() const {
  const Api& vk = device_.vk();
  VkPhysicalDevice adapter = device_.adapter().handle;
  const bool stored = usage_ == VK_IMAGE_USAGE_STORAGE_BIT;
  for (const auto [format, space] :
       enumerate<VkSurfaceFormatKHR>(vk.GetPhysicalDeviceSurfaceFormatsKHR, adapter, surface_.get())) {
    if (format != VK_FORMAT_B8G8R8A8_UNORM && format != VK_FORMAT_R8G8B8A8_UNORM) continue;
    VkFormatProperties properties{};
    vk.GetPhysicalDeviceFormatProperties(adapter, format, &properties);
    const bool writable = !stored || (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT);
    if (writable && space == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return format;
  }
  fail(ErrorCode::device, "the surface has no 8-bit UNORM format{}",
       stored ? " with VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT" : "");
}

Owned<VkSemaphore> Swapchain::create_semaphore() {
  return device_.create(device_.vk().CreateSemaphore, device_.vk().DestroySemaphore,
                        {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
}

void Swapchain::build(const VkSurfaceCapabilitiesKHR& limits) {
  const Api& vk = device_.vk();
  const std::uint32_t most = limits.maxImageCount > 0 ? limits.maxImageCount : UINT32_MAX;
  // The lowest bit is the opaque mode, wherever that is supported.
  const VkCompositeAlphaFlagsKHR alpha = limits.supportedCompositeAlpha & -limits.supportedCompositeAlpha;
  Chain chain{.first_frame = frames_};
  chain.handle =
      device_.create(vk.CreateSwapchainKHR, vk.DestroySwapchainKHR,
                     {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                      .surface = surface_.get(),
                      .minImageCount = std::clamp<std::uint32_t>(frames_in_flight + 1, limits.minImageCount, most),
                      .imageFormat = format_,
                      .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                      .imageExtent = size_,
                      .imageArrayLayers = 1,
                      .imageUsage = usage_,
                      .preTransform = limits.currentTransform,
                      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
                      .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                      .clipped = VK_TRUE,
                      .oldSwapchain = chains_.empty() ? nullptr : chains_.back().handle.get()});
  for (VkImage image : enumerate<VkImage>(vk.GetSwapchainImagesKHR, device_.handle(), chain.handle.get())) {
    const bool stored = usage_ == VK_IMAGE_USAGE_STORAGE_BIT;
    chain.targets.push_back({image, stored ? device_.create_view(image, format_) : nullptr, create_semaphore()});
  }
  if (!chains_.empty() && chains_.back().first_frame == frames_) chains_.pop_back();  // It presented nothing.
  chains_.push_back(std::move(chain));
  ++builds_;
}

VkExtent2D Swapchain::fit(VkExtent2D window) {
  if (is_empty(window)) return {};
  if (!stale_ && window.width == window_.width && window.height == window_.height) return size_;
  const VkSurfaceCapabilitiesKHR limits = capabilities();
  window_ = window;
  size_ = size_for(window, limits);
  stale_ = is_empty(size_);
  if (stale_) return {};
  build(limits);
  return size_;
}

std::optional<Swapchain::Frame> Swapchain::acquire() {
  const Api& vk = device_.vk();
  Frame frame{.slot = frames_ % frames_in_flight};
  const Slot& slot = slots_[frame.slot];
  VkFence fence = slot.finished.get();
  check(vk.WaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX), "finish a frame");
  // Presents are taken in order, so an old chain is free once a whole round of later images has been through.
  while (chains_.size() > 1 && frames_ > chains_[1].first_frame + chains_[1].targets.size() + frames_in_flight)
    chains_.pop_front();

  const Chain& chain = chains_.back();
  const VkResult result = vk.AcquireNextImageKHR(device_.handle(), chain.handle.get(), acquire_nanoseconds,
                                                 slot.acquired.get(), nullptr, &frame.index);
  stale_ |= result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
  if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_TIMEOUT || result == VK_NOT_READY) return std::nullopt;
  if (result != VK_SUBOPTIMAL_KHR) check(result, "get an image to draw on");

  frame.commands = slot.list.buffer;
  frame.image = chain.targets[frame.index].image;
  frame.view = chain.targets[frame.index].view.get();
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vk.ResetCommandPool(device_.handle(), slot.list.pool.get(), 0), "reset commands");
  check(vk.BeginCommandBuffer(frame.commands, &begin), "record commands");
  transition(vk, frame.commands, frame.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  return frame;
}

void Swapchain::present(const Frame& frame) {
  const Api& vk = device_.vk();
  transition(vk, frame.commands, frame.image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  check(vk.EndCommandBuffer(frame.commands), "record commands");

  VkFence fence = slots_[frame.slot].finished.get();
  VkSemaphore acquired = slots_[frame.slot].acquired.get();
  VkSemaphore rendered = chains_.back().targets[frame.index].rendered.get();
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = 1,
                            .pWaitSemaphores = &acquired,
                            .pWaitDstStageMask = &stage,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &frame.commands,
                            .signalSemaphoreCount = 1,
                            .pSignalSemaphores = &rendered};
  check(vk.ResetFences(device_.handle(), 1, &fence), "reset a fence");
  check(vk.QueueSubmit(device_.queue(), 1, &submit, fence), "submit work");
  ++frames_;

  VkSwapchainKHR chain = chains_.back().handle.get();
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &rendered,
                              .swapchainCount = 1,
                              .pSwapchains = &chain,
                              .pImageIndices = &frame.index};
  const VkResult result = vk.QueuePresentKHR(device_.queue(), &info);
  if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) {
    stale_ = true;
  } else {
    check(result, "present a frame");
  }
  device_.adapter().instance->check_validation();
}

}  // namespace tripod::gpu
