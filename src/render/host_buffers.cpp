#include "render/host_buffers.hpp"

#include <algorithm>

namespace tripod::render {

std::shared_ptr<gpu::Buffer> HostBuffers::take(gpu::Device& device, std::size_t size) {
  const auto give_back = [idle = idle_](gpu::Buffer* buffer) {
    const std::scoped_lock lock(idle->mutex);
    idle->buffers.push_back(std::move(*std::unique_ptr<gpu::Buffer>(buffer)));
  };
  const std::scoped_lock lock(idle_->mutex);
  const auto found = std::ranges::find(idle_->buffers, size, &gpu::Buffer::size);
  if (found == idle_->buffers.end()) {
    // A window that is being resized never asks for the same size twice.
    if (idle_->buffers.size() > 8) idle_->buffers.clear();
    return {new gpu::Buffer(device.create_buffer(size, gpu::Memory::readback)), give_back};
  }
  auto* buffer = new gpu::Buffer(*found);
  idle_->buffers.erase(found);
  return {buffer, give_back};
}

void HostBuffers::trim() {
  const std::scoped_lock lock(idle_->mutex);
  if (idle_->buffers.size() > 4) idle_->buffers.clear();
}

}  // namespace tripod::render
