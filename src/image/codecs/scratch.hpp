#pragma once

#include <cstdint>
#include <memory>

namespace tripod::image {

/// Memory that a thread keeps from strip to strip, so that it stays mapped and cached.
class Scratch {
 public:
  std::uint8_t* at_least(std::size_t size) {
    if (size > size_) bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>(size_ = size);
    return bytes_.get();
  }

 private:
  std::unique_ptr<std::uint8_t[]> bytes_;
  std::size_t size_ = 0;
};

}  // namespace tripod::image
