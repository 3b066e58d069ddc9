#pragma once

#include <atomic>
#include <functional>

#include "scene/gltf/files.hpp"

namespace tripod::scene::gltf {

/// Bounds decoded data by the size of the input, so that a count that lies cannot use up the machine's memory.
class Allowance {
 public:
  void add_input(std::uint64_t bytes) { input_ += bytes; }
  /// Call it before allocating, from any thread.
  void spend(std::uint64_t bytes, Json where) const;

 private:
  std::uint64_t input_ = 0;
  mutable std::atomic<std::uint64_t> spent_ = 0;
};

struct BufferView {
  Blob bytes;
  std::size_t stride = 0;  ///< 0 when elements are tightly packed.
};

/// Every buffer view, in range and decompressed.
std::vector<BufferView> read_buffer_views(Json root, const std::optional<Blob>& glb_chunk, Files& files,
                                          Allowance& allowance);

/// A parallel_for that gives up after a few dozen failures, however many items are bad: each costs a search for its
/// path.
void decode_each(std::size_t count, const std::function<void(std::size_t)>& decode);

}  // namespace tripod::scene::gltf
