#include "gpu/swapchain.hpp"

#include <gmock/gmock.h>

#include "tripod/error.hpp"

namespace tripod::gpu {
namespace {

TEST(SurfaceUsage, AMissingFlagIsNamed) {
  constexpr VkImageUsageFlags supported = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  EXPECT_NO_THROW(check_surface_usage(supported, VK_IMAGE_USAGE_TRANSFER_DST_BIT));
  EXPECT_THAT([] { check_surface_usage(supported, VK_IMAGE_USAGE_STORAGE_BIT); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("VK_IMAGE_USAGE_STORAGE_BIT")));
}

}  // namespace
}  // namespace tripod::gpu
