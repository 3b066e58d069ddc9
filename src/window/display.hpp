#pragma once

#include <chrono>

#include "gpu/instance.hpp"
#include "window/input.hpp"

namespace tripod::window {

/// Somewhere to present frames, and the input that comes from it.
class Display {
 public:
  virtual ~Display() = default;

  /// The instance extension that open() needs.
  virtual const char* extension() const = 0;
  /// Call it once. The size is in pixels. The display and the instance must outlive the surface.
  virtual gpu::Owned<VkSurfaceKHR> open(const gpu::Instance& instance, const std::string& title, glm::ivec2 size) = 0;

  /// In pixels; 0x0 while minimised.
  virtual glm::ivec2 size() const = 0;
  /// How much larger than usual text should be drawn.
  virtual double scale() const { return 1; }
  /// Waits up to `patience` for something to happen.
  virtual Input poll(std::chrono::milliseconds patience) = 0;
};

/// A window on X11 or Wayland. Throws a device Error that ends with `advice` if there is neither.
std::unique_ptr<Display> desktop_display(std::string_view advice);

/// A surface that shows nothing and needs no display server: VK_EXT_headless_surface.
std::unique_ptr<Display> headless_display();

}  // namespace tripod::window
