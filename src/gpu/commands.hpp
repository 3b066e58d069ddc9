#pragma once

#include <array>
#include <functional>
#include <string>
#include <utility>

#include "base/deadline.hpp"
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
  explicit Commands(Device& device) : device_(device) {}
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  ~Commands() { drain(); }

  Device& device() const { return device_; }
  /// The open command buffer, for commands that have no method here.
  VkCommandBuffer recording();

  /// Copies bytes to where shaders can read them until the frame ends, and returns their address.
  std::uint64_t stage(Bytes bytes);
  template <class T>
  std::uint64_t stage(const std::vector<T>& values) {
    return stage(std::as_bytes(std::span(values)));
  }

  template <class Parameters>
  void dispatch(const Pipeline& pipeline, const Parameters& parameters, std::array<std::uint32_t, 2> groups) {
    bind(pipeline, std::as_bytes(std::span(&parameters, 1)));
    device_.vk().CmdDispatch(recording_, groups[0], groups[1], 1);
    keep_device_busy();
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
  /// Ends the frame but leaves it running, and waits for the one before instead: two frames are in flight at most.
  void submit_frame();
  /// Waits for the frame that submit_frame() left running, if there is one.
  void wait_for_submitted();
  /// Whether there is such a frame.
  bool overlapping() const { return submitted_.running > 0; }
  /// For destructors: waits for all that was submitted, and abandons the device instead of throwing.
  void drain() noexcept;

  /// Calls `take` with these bytes, as the commands so far leave them, once the device has got that far.
  void read(const Buffer& source, std::size_t offset, std::size_t size, std::function<void(Bytes)> take);
  /// Flushes, and returns the buffer's first values. They stay until the next read.
  template <class T>
  std::span<const T> read_now(const Buffer& source, std::size_t count) {
    Bytes bytes;
    barrier();
    read(source, 0, count * sizeof(T), [&](Bytes taken) { bytes = taken; });
    flush();
    return {reinterpret_cast<const T*>(bytes.data()), count};
  }
  /// Calls `then` once the device has run the commands so far.
  void when_done(std::function<void()> then);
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
  /// Host-visible memory that is handed out in pieces, and taken back all at once.
  struct Arena {
    Memory memory;
    Buffer buffer;
    std::size_t used = 0;

    /// Returns the piece's offset in `buffer`, which may be a new one.
    std::size_t take(Device& device, std::size_t size);
  };

  struct Batch {
    CommandList list;
    Owned<VkFence> fence;
  };

  /// What one frame in flight holds.
  struct Frame {
    std::vector<Batch> batches;
    std::size_t running = 0;  ///< So many batches have been submitted, and the next is the one to record.
    Arena scratch{Memory::upload}, results{Memory::readback}, staging{Memory::readback};
    std::vector<std::function<void()>> when_done;
    Device::Dropped dropped;
    std::string labels;  ///< Since the last flush, to say what timed out.
    Owned<VkQueryPool> queries;
    std::vector<std::string> stamped;  ///< The label that each timestamp starts.
  };

  void bind(const Pipeline& pipeline, Bytes parameters);
  void timestamp();
  void submit();
  void keep_device_busy();
  VkResult wait_for(const Frame& frame) const;
  void finish(Frame& frame);
  void reset(Frame& frame);
  void collect_timings(Frame& frame);

  Device& device_;
  Frame frame_;      ///< Being recorded.
  Frame submitted_;  ///< Perhaps still running.
  VkCommandBuffer recording_ = nullptr;
  std::size_t unsubmitted_dispatches_ = 0;
  Deadline deadline_ = Deadline::max();

  bool profiling_ = false;
  std::string label_;
  std::vector<Timing> timings_;
};

}  // namespace tripod::gpu
