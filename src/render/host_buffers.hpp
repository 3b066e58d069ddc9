#pragma once

#include <mutex>

#include "gpu/device.hpp"

namespace tripod::render {

/// Memory that the device writes pictures into, and that encoders read while later frames are rendered.
class HostBuffers {
 public:
  /// It comes back for reuse when its last holder, on any thread, lets go.
  std::shared_ptr<gpu::Buffer> take(gpu::Device& device, std::size_t size);
  /// Frees what a long strip has left idle.
  void trim();

 private:
  struct Idle {
    std::mutex mutex;
    std::vector<gpu::Buffer> buffers;
  };
  std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

}  // namespace tripod::render
