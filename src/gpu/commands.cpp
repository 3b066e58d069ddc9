#include "gpu/commands.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace tripod::gpu {
namespace {

constexpr std::size_t scratch_size = 256 << 10;
constexpr std::size_t staging_size = 16 << 20;
constexpr std::uint32_t max_timestamps = 1024;

}  // namespace

Commands::Commands(Device& device)
    : device_(device),
      list_(device.create_command_list()),
      fence_(device.create(device.vk().CreateFence, device.vk().DestroyFence,
                           {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {}

VkCommandBuffer Commands::recording() {
  if (recording_) return list_.buffer;
  if (device_.abandoned()) fail(ErrorCode::device, "the device is still busy with work that timed out");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(device_.vk().BeginCommandBuffer(list_.buffer, &info), "record commands");
  recording_ = true;
  timestamp();
  return list_.buffer;
}

std::uint64_t Commands::stage(Bytes bytes) {
  const std::size_t size = (bytes.size() / 64 + 1) * 64;
  if (scratch_used_ + size > scratch_.size) {
    scratch_ = device_.create_buffer(std::max(scratch_size, 2 * (scratch_.size + size)), Memory::upload);
    scratch_used_ = 0;
  }
  std::ranges::copy(bytes, scratch_.mapped + scratch_used_);
  return scratch_.address + std::exchange(scratch_used_, scratch_used_ + size);
}

void Commands::bind(const Pipeline& pipeline, Bytes parameters) {
  const std::uint64_t address = stage(parameters);
  const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  if (VkShaderEXT shader = pipeline.shader.get()) {
    device_.vk().CmdBindShadersEXT(recording(), 1, &stage, &shader);
  } else {
    device_.vk().CmdBindPipeline(recording(), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle.get());
  }
  device_.vk().CmdPushConstants(list_.buffer, device_.layout(), stage, 0, sizeof address, &address);
}

void Commands::fill(const Buffer& target, std::uint32_t word, std::size_t size) {
  device_.vk().CmdFillBuffer(recording(), target.handle.get(), 0, size, word);
}

void Commands::copy(const Buffer& source, const Buffer& target, std::size_t size, std::size_t target_offset) {
  const VkBufferCopy region{.dstOffset = target_offset, .size = size};
  device_.vk().CmdCopyBuffer(recording(), source.handle.get(), target.handle.get(), 1, &region);
}

void Commands::copy(const Image& source, const Buffer& target) {
  const VkBufferImageCopy region = packed_rows(source.size);
  device_.vk().CmdCopyImageToBuffer(recording(), source.handle.get(), VK_IMAGE_LAYOUT_GENERAL, target.handle.get(), 1,
                                    &region);
}

void Commands::barrier() {
  const VkPipelineStageFlags work = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  device_.vk().CmdPipelineBarrier(recording(), work, work | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, nullptr, 0,
                                  nullptr);
}

void Commands::flush() {
  if (!recording_) return;
  const Api& vk = device_.vk();
  barrier();
  timestamp();
  recording_ = false;
  check(vk.EndCommandBuffer(list_.buffer), "record commands");
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &list_.buffer};
  check(vk.QueueSubmit(device_.queue(), 1, &submit, fence_.get()), "submit work");
  wait();
  collect_timings();
  batch_ = label_;
  discard();
  device_.adapter().instance->check_validation();
}

void Commands::end_frame() {
  flush();
  scratch_used_ = 0;
  device_.free_dropped_buffers();
}

void Commands::discard() {
  recording_ = false;
  stamped_.clear();
  staging_used_ = 0;
  check(device_.vk().ResetCommandPool(device_.handle(), list_.pool.get(), 0), "reset commands");
}

void Commands::wait() {
  using Clock = std::chrono::steady_clock;
  VkFence fence = fence_.get();
  const auto wait_for = [&](std::chrono::nanoseconds time) {
    return device_.vk().WaitForFences(device_.handle(), 1, &fence, VK_TRUE, std::max(time.count(), 0L));
  };
  // A GPU is usually done sooner than a sleeping thread would wake. The software device needs the core.
  const Deadline stop_polling = Clock::now() + std::chrono::milliseconds(device_.adapter().software ? 0 : 2);
  VkResult result = VK_TIMEOUT;
  while (result == VK_TIMEOUT && Clock::now() < stop_polling) result = wait_for({});
  if (result == VK_TIMEOUT) result = wait_for(deadline_ - Clock::now());
  if (result != VK_SUCCESS) device_.abandon();
  if (result == VK_TIMEOUT) fail(ErrorCode::device, "timed out while the device was running: {}", batch_);
  check(result, "finish the device's work");
  check(device_.vk().ResetFences(device_.handle(), 1, &fence), "reset a fence");
}

Buffer Commands::create_zeroed(std::size_t size) {
  Buffer buffer = device_.create_buffer(size, Memory::device);
  if (!device_.adapter().software) {
    fill(buffer, 0, VK_WHOLE_SIZE);
    barrier();
  }
  return buffer;
}

Buffer Commands::upload(const Blob& bytes) {
  const bool aligned = !bytes.empty() && reinterpret_cast<std::uintptr_t>(bytes.data()) % 4096 == 0;
  if (device_.adapter().software && aligned) return device_.import_buffer(bytes);
  Buffer buffer;
  write(buffer, bytes);
  return buffer;
}

void Commands::write(Buffer& buffer, Bytes bytes) {
  const bool direct = device_.adapter().software;
  if (!buffer.handle || buffer.size < bytes.size()) {
    buffer = device_.create_buffer(bytes.size(), direct ? Memory::upload : Memory::device);
  }
  const auto copy_bytes = [](std::byte* to, Bytes from) {
    parallel_ranges(from.size(), 1 << 20,
                    [&](std::size_t begin, std::size_t end) { std::memcpy(to + begin, &from[begin], end - begin); });
  };
  if (direct) return copy_bytes(buffer.mapped, bytes);

  if (!staging_.handle) staging_ = device_.create_buffer(staging_size, Memory::readback);
  for (std::size_t done = 0; done < bytes.size();) {
    if (staging_used_ == staging_size) flush();
    const VkBufferCopy region{staging_used_, done, std::min(bytes.size() - done, staging_size - staging_used_)};
    copy_bytes(staging_.mapped + staging_used_, bytes.subspan(done, region.size));
    device_.vk().CmdCopyBuffer(recording(), staging_.handle.get(), buffer.handle.get(), 1, &region);
    staging_used_ += region.size;
    done += region.size;
  }
  barrier();
}

void Commands::reserve(Buffer& buffer, std::size_t size) {
  if (!buffer.handle || buffer.size < size) buffer = device_.create_buffer(size, Memory::device);
}

void Commands::label(std::string name) {
  label_ = std::move(name);
  batch_ += (batch_.empty() ? "" : ", ") + label_;
  if (!profiling_ || !recording_) return;
  if (stamped_.size() + 2 >= max_timestamps) return flush();
  barrier();
  timestamp();
}

void Commands::timestamp() {
  if (!profiling_) return;
  const Api& vk = device_.vk();
  if (!queries_) {
    queries_ = device_.create(vk.CreateQueryPool, vk.DestroyQueryPool,
                              {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                               .queryType = VK_QUERY_TYPE_TIMESTAMP,
                               .queryCount = max_timestamps});
  }
  vk.CmdResetQueryPool(list_.buffer, queries_.get(), stamped_.size(), 1);
  vk.CmdWriteTimestamp(list_.buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries_.get(), stamped_.size());
  stamped_.push_back(label_);
}

void Commands::collect_timings() {
  if (stamped_.empty()) return;
  std::vector<std::uint64_t> ticks(stamped_.size());
  check(device_.vk().GetQueryPoolResults(device_.handle(), queries_.get(), 0, ticks.size(), ticks.size() * 8,
                                         ticks.data(), 8, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read timestamps");
  const double tick_ms = device_.adapter().properties.limits.timestampPeriod * 1e-6;
  for (std::size_t i = 0; i + 1 < ticks.size(); ++i) {
    timings_.push_back({std::move(stamped_[i]), ticks[i] * tick_ms, (ticks[i + 1] - ticks[i]) * tick_ms});
  }
  stamped_.clear();
}

}  // namespace tripod::gpu
