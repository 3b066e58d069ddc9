#pragma once

#include <vulkan/vulkan_core.h>

#include "tripod/report.hpp"
#include "tripod/request.hpp"

namespace tripod {

class Painter;

/// A Vulkan 1.3 device with dynamic rendering and synchronization2. It outlives the painter.
struct PainterDevice {
  VkInstance instance = nullptr;
  VkPhysicalDevice adapter = nullptr;
  VkDevice device = nullptr;
  std::uint32_t queue_family = 0;         ///< Graphics and compute.
  VkQueue queue = nullptr;                ///< The painter may submit to it while it is being made or is painting.
  VkFormat format = VK_FORMAT_UNDEFINED;  ///< Of every canvas: RGBA8, whose bytes are shown and saved as they are.
  /// Tripod's own renderer, if the request has a scene too: it paints that scene's frame over the whole canvas. It is
  /// for use within paint(), outside any rendering, and outlives the painter.
  Painter* scene = nullptr;
};

/// One frame to draw.
struct Canvas {
  VkCommandBuffer commands = nullptr;  ///< Open.
  /// Opaque black, in the general layout, and to be left in it. It can be an attachment, storage or part of a copy.
  VkImage image = nullptr;
  VkImageView view = nullptr;
  VkExtent2D size{};  ///< A window's may change between frames.
  std::uint32_t frame = 0;
  double time = 0;
  double step = 0;
  CameraReport camera;     ///< Where the camera's options, a walk or the window's controls have put it.
  std::uint32_t slot = 0;  ///< 0 and 1 by turns. The device has finished the last frame that had this slot.
};

/// Draws an application's frames. It sees each in order; a paused window may ask for the last one again.
class Painter {
 public:
  virtual ~Painter() = default;
  /// An exception from here stops the run.
  virtual void paint(const Canvas& canvas) = 0;
  /// If true, paint() may be called while the frame before is still running, so what the host writes each frame must
  /// be kept for each Canvas::slot. If false, that frame has finished.
  virtual bool overlaps_frames() const { return false; }
};

/// The SPIR-V of a vertex, fragment or compute shader, through the disk cache. Throws the compiler's messages.
std::vector<std::uint32_t> compile_shader(VkShaderStageFlagBits stage, const std::string& glsl);

/// The whole of a program's main(): adds the operator's flags to the request, runs it, prints the report and returns
/// the exit code.
int run_application(int argc, char** argv, Request request);

}  // namespace tripod
