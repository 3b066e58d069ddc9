#pragma once

#include <array>
#include <chrono>
#include <string>
#include <utility>

#include "gpu/device.hpp"

namespace tripod::gpu {

/// Device time spent under one label.
struct Timing {
  std::string label;
  double start_ms;  ///< On the device's own clock.
  double duration_ms;
};

/// Records work for the device and runs it. Commands may overlap unless a barrier() parts them. One thread at a time.
class Commands {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  explicit Commands(Device& device);

  Device& device() const { return device_; }
  /// The open command buffer, for commands that have no method here.
  VkCommandBuffer recording();

  /// Copies bytes to where shaders can read them until end_frame(), and returns their address.
  std::uint64_t stage(Bytes bytes);
  template <class T>
  std::uint64_t stage(const std::vector<T>& values) {
    return stage(std::as_bytes(std::span(values)));
  }

  template <class Parameters>
  void dispatch(const Pipeline& pipeline, const Parameters& parameters, std::array<std::uint32_t, 2> groups) {
    bind(pipeline, std::as_bytes(std::span(&parameters, 1)));
    device_.vk().CmdDispatch(list_.buffer, groups[0], groups[1], 1);
  }
  void fill(const Buffer& target, std::uint32_t word, std::size_t size);
  void copy(const Buffer& source, const Buffer& target, std::size_t size, std::size_t target_offset = 0);
  /// The image is in the general layout; its rows are packed tightly.
  void copy(const Image& source, const Buffer& target);
  /// What follows sees all that went before.
  void barrier();
  /// Runs what was recorded and waits; the host then sees the results. Past the deadline it throws.
  void flush();
  /// Flushes, then takes back staged bytes and dropped buffers.
  void end_frame();
  /// Forgets what was recorded since the last flush.
  void discard();

  Buffer create_zeroed(std::size_t size);
  /// A buffer with these contents, ready for the next command. Page-aligned bytes cost the software device no copy.
  Buffer upload(const Blob& bytes);
  /// Replaces a buffer's contents, and the buffer itself if it is too small. No unflushed command may be using it.
  void write(Buffer& buffer, Bytes bytes);
  template <class T>
  void write(Buffer& buffer, const std::vector<T>& values) {
    write(buffer, std::as_bytes(std::span(values)));
  }
  /// Replaces a device buffer that is too small. The contents are then undefined.
  void reserve(Buffer& buffer, std::size_t size);

  void set_deadline(Deadline deadline) { deadline_ = deadline; }
  void set_profiling(bool on) { profiling_ = on && device_.adapter().has_timestamps; }
  /// While profiling, the commands that follow are timed under this name.
  void label(std::string name);
  /// Those of the flushes since the last call.
  std::vector<Timing> take_timings() { return std::exchange(timings_, {}); }

 private:
  void bind(const Pipeline& pipeline, Bytes parameters);
  void timestamp();
  void wait();
  void collect_timings();

  Device& device_;
  CommandList list_;
  Owned<VkFence> fence_;
  bool recording_ = false;
  Deadline deadline_ = Deadline::max();
  Buffer scratch_;
  std::size_t scratch_used_ = 0;
  Buffer staging_;
  std::size_t staging_used_ = 0;

  bool profiling_ = false;
  std::string label_;
  std::string batch_;  ///< The labels since the last flush, to say what timed out.
  Owned<VkQueryPool> queries_;
  std::vector<std::string> stamped_;  ///< The label that each timestamp starts.
  std::vector<Timing> timings_;
};

}  // namespace tripod::gpu
