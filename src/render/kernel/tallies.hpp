#pragma once

#include <map>

#include "gpu/commands.hpp"

namespace tripod::render {

/// What the device measures of a frame, which is known only when it has finished.
struct Measures {
  std::map<std::string, std::uint64_t> counters;
  std::map<std::string, std::map<std::uint32_t, std::uint32_t>> overlaps;  ///< Pixels, by pass and node.
  std::vector<gpu::Timing> timings;
  bool complete = false;
};

/// Hands kernels zeroed words to add to, and brings them to the host at the frame's end without waiting for it.
class Tallies {
 public:
  using Take = std::function<void(Bytes, Measures&)>;

  explicit Tallies(gpu::Commands& commands) : commands_(commands) {}

  /// The address of one 64-bit word for each name, to be added to the frame's counter of that name.
  std::uint64_t counters(std::vector<std::string> names);
  /// The address of `size` bytes, which `take` is given.
  std::uint64_t add(std::size_t size, Take take);
  /// Adds the buffer's first 32-bit word, as the frame leaves it, to that counter.
  void watch(std::string name, const gpu::Buffer& word);

  /// Forgets those handed out so far.
  void begin_frame();
  std::shared_ptr<const Measures> end_frame();

 private:
  struct Tally {
    gpu::Buffer pool;
    std::size_t offset, size;
    Take take;
  };

  gpu::Commands& commands_;
  gpu::Buffer pool_;
  std::size_t used_ = 0;
  std::vector<Tally> tallies_;
};

}  // namespace tripod::render
