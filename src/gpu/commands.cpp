#include "gpu/commands.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace tripod::gpu {
namespace {

constexpr std::size_t least_arena_size = 256 << 10;
constexpr std::size_t staging_size = 16 << 20;
constexpr std::size_t dispatches_a_batch = 10;
constexpr std::uint32_t max_timestamps = 1024;

constexpr VkPipelineStageFlags work_stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags work_writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags work_access = work_writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;

void await_writes(const Api& vk, VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) {
  const VkMemoryBarrier memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = work_writes, .dstAccessMask = access};
  vk.CmdPipelineBarrier(commands, work_stages, stages, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace

std::size_t Commands::Arena::take(Device& device, std::size_t size) {
  size = (size / 64 + 1) * 64;
  if (used + size > buffer.size) {
    buffer = device.create_buffer(std::max(least_arena_size, 2 * (buffer.size + size)), memory);
    used = 0;
  }
  return std::exchange(used, used + size);
}

VkCommandBuffer Commands::recording() {
  if (recording_) return recording_;
  if (device_.abandoned()) fail(ErrorCode::device, "the device is still busy with work that timed out");
  const Api& vk = device_.vk();
  if (frame_.running == frame_.batches.size()) {
    frame_.batches.push_back(
        {device_.create_command_list(),
         device_.create(vk.CreateFence, vk.DestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})});
  }
  const CommandList& list = frame_.batches[frame_.running].list;
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vk.ResetCommandPool(device_.handle(), list.pool.get(), 0), "reset commands");
  check(vk.BeginCommandBuffer(list.buffer, &info), "record commands");
  recording_ = list.buffer;
  timestamp();
  return recording_;
}

std::uint64_t Commands::stage(Bytes bytes) {
  const std::size_t offset = frame_.scratch.take(device_, bytes.size());
  std::ranges::copy(bytes, frame_.scratch.buffer.mapped + offset);
  return frame_.scratch.buffer.address + offset;
}

void Commands::bind(const Pipeline& pipeline, Bytes parameters) {
  const std::uint64_t address = stage(parameters);
  const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  if (VkShaderEXT shader = pipeline.shader.get()) {
    device_.vk().CmdBindShadersEXT(recording(), 1, &stage, &shader);
  } else {
    device_.vk().CmdBindPipeline(recording(), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle.get());
  }
  device_.vk().CmdPushConstants(recording_, device_.layout(), stage, 0, sizeof address, &address);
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

void Commands::barrier() { await_writes(device_.vk(), recording(), work_stages, work_access); }

void Commands::read(const Buffer& source, std::size_t offset, std::size_t size, std::function<void(Bytes)> take) {
  const VkBufferCopy region{offset, frame_.results.take(device_, size), size};
  const Buffer& target = frame_.results.buffer;
  device_.vk().CmdCopyBuffer(recording(), source.handle.get(), target.handle.get(), 1, &region);
  when_done([target, region, take = std::move(take)] { take({target.mapped + region.dstOffset, region.size}); });
}

void Commands::when_done(std::function<void()> then) {
  recording();
  frame_.when_done.push_back(std::move(then));
}

void Commands::submit() {
  // Only this barrier names the host: on a GPU, one that does slows the other queues too.
  await_writes(device_.vk(), recording(), work_stages | VK_PIPELINE_STAGE_HOST_BIT,
               work_access | VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
  timestamp();
  VkCommandBuffer recorded = std::exchange(recording_, nullptr);
  unsubmitted_dispatches_ = 0;
  check(device_.vk().EndCommandBuffer(recorded), "record commands");
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &recorded};
  check(device_.vk().QueueSubmit(device_.queue(), 1, &submit, frame_.batches[frame_.running].fence.get()),
        "submit work");
  ++frame_.running;
}

/// A long frame is submitted in batches, so that a GPU works on one while the next is recorded.
void Commands::keep_device_busy() {
  if (++unsubmitted_dispatches_ < dispatches_a_batch || profiling_ || device_.adapter().software) return;
  submit();
  recording();
}

void Commands::flush() {
  if (!recording_) return;
  submit();
  wait_for_submitted();
  finish(frame_);
  device_.adapter().instance->check_validation();
}

void Commands::end_frame() {
  flush();
  wait_for_submitted();
  frame_.scratch.used = 0;
  device_.take_dropped_buffers();
}

void Commands::submit_frame() {
  if (!recording_) return;
  submit();
  wait_for_submitted();
  frame_.dropped = device_.take_dropped_buffers();
  std::swap(frame_, submitted_);
  frame_.scratch.used = 0;
  device_.adapter().instance->check_validation();
}

void Commands::wait_for_submitted() {
  if (overlapping()) finish(submitted_);
}

void Commands::drain() noexcept {
  for (const Frame* frame : {&submitted_, &frame_}) {
    if (frame->running > 0 && !device_.abandoned() && wait_for(*frame) != VK_SUCCESS) device_.abandon();
  }
}

void Commands::discard() {
  recording_ = nullptr;
  frame_.running > 0 ? finish(frame_) : reset(frame_);
}

VkResult Commands::wait_for(const Frame& frame) const {
  using Clock = std::chrono::steady_clock;
  // A GPU is usually done sooner than a sleeping thread would wake. The software device needs the core.
  const Deadline stop_polling = Clock::now() + std::chrono::milliseconds(device_.adapter().software ? 0 : 2);
  for (const Batch& batch : std::span(frame.batches).first(frame.running)) {
    VkFence fence = batch.fence.get();
    const auto wait = [&](std::chrono::nanoseconds time) {
      return device_.vk().WaitForFences(device_.handle(), 1, &fence, VK_TRUE, std::max(time.count(), 0L));
    };
    VkResult result = VK_TIMEOUT;
    while (result == VK_TIMEOUT && Clock::now() < stop_polling) result = wait({});
    if (result == VK_TIMEOUT) result = wait(deadline_ - Clock::now());
    if (result != VK_SUCCESS) return result;
  }
  return VK_SUCCESS;
}

void Commands::finish(Frame& frame) {
  const VkResult result = wait_for(frame);
  const std::span batches = std::span(frame.batches).first(std::exchange(frame.running, 0));
  if (result != VK_SUCCESS) device_.abandon();
  if (result == VK_TIMEOUT) fail(ErrorCode::device, "timed out while the device was running: {}", frame.labels);
  check(result, "finish the device's work");
  for (const Batch& batch : batches) {
    VkFence fence = batch.fence.get();
    check(device_.vk().ResetFences(device_.handle(), 1, &fence), "reset a fence");
  }
  collect_timings(frame);
  const std::vector<std::function<void()>> waiting = std::move(frame.when_done);
  reset(frame);
  for (const auto& then : waiting) then();
}

void Commands::reset(Frame& frame) {
  frame.results.used = frame.staging.used = 0;
  frame.when_done.clear();
  frame.dropped.clear();
  frame.labels = label_;
  frame.stamped.clear();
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
  Arena& staging = frame_.staging;
  // Otherwise the write must take its turn among the commands.
  if (direct && !overlapping() && staging.used == 0) return copy_bytes(buffer.mapped, bytes);

  if (!staging.buffer.handle) staging.buffer = device_.create_buffer(staging_size, staging.memory);
  for (std::size_t done = 0; done < bytes.size();) {
    if (staging.used == staging_size) flush();
    const VkBufferCopy region{staging.used, done, std::min(bytes.size() - done, staging_size - staging.used)};
    copy_bytes(staging.buffer.mapped + staging.used, bytes.subspan(done, region.size));
    device_.vk().CmdCopyBuffer(recording(), staging.buffer.handle.get(), buffer.handle.get(), 1, &region);
    staging.used += region.size;
    done += region.size;
  }
  barrier();
}

void Commands::reserve(Buffer& buffer, std::size_t size) {
  if (!buffer.handle || buffer.size < size) buffer = device_.create_buffer(size, Memory::device);
}

void Commands::label(std::string name) {
  label_ = std::move(name);
  frame_.labels += (frame_.labels.empty() ? "" : ", ") + label_;
  if (!profiling_ || !recording_) return;
  if (frame_.stamped.size() + 2 >= max_timestamps) return flush();
  barrier();
  timestamp();
}

void Commands::timestamp() {
  if (!profiling_) return;
  const Api& vk = device_.vk();
  if (!frame_.queries) {
    frame_.queries = device_.create(vk.CreateQueryPool, vk.DestroyQueryPool,
                                    {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = max_timestamps});
  }
  vk.CmdResetQueryPool(recording_, frame_.queries.get(), frame_.stamped.size(), 1);
  vk.CmdWriteTimestamp(recording_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, frame_.queries.get(), frame_.stamped.size());
  frame_.stamped.push_back(label_);
}

void Commands::collect_timings(Frame& frame) {
  if (frame.stamped.empty()) return;
  std::vector<std::uint64_t> ticks(frame.stamped.size());
  check(device_.vk().GetQueryPoolResults(device_.handle(), frame.queries.get(), 0, ticks.size(), ticks.size() * 8,
                                         ticks.data(), 8, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read timestamps");
  const double tick_ms = device_.adapter().properties.limits.timestampPeriod * 1e-6;
  for (std::size_t i = 0; i + 1 < ticks.size(); ++i) {
    timings_.push_back({std::move(frame.stamped[i]), ticks[i] * tick_ms, (ticks[i + 1] - ticks[i]) * tick_ms});
  }
}

}  // namespace tripod::gpu
