#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace tripod {

using Bytes = std::span<const std::byte>;

inline Bytes bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// Immutable bytes with shared ownership: copies and slices are cheap and keep the storage alive.
class Blob {
 public:
  Blob() = default;
  Blob(std::shared_ptr<const void> owner, Bytes bytes) : owner_(std::move(owner)), bytes_(bytes) {}
  template <class T>
  explicit Blob(std::vector<T> values) {
    auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    bytes_ = std::as_bytes(std::span(*owner));
    owner_ = std::move(owner);
  }

  /// The range must lie inside the blob.
  Blob slice(std::size_t offset, std::size_t size) const { return {owner_, bytes_.subspan(offset, size)}; }

  operator Bytes() const { return bytes_; }
  Bytes bytes() const { return bytes_; }
  const std::byte* data() const { return bytes_.data(); }
  std::size_t size() const { return bytes_.size(); }
  bool empty() const { return bytes_.empty(); }

 private:
  std::shared_ptr<const void> owner_;
  Bytes bytes_;
};

/// Zeroed, page-aligned memory straight from the system. Large ones use huge pages, which are far quicker to touch.
class Pages {
 public:
  explicit Pages(std::size_t size);

  std::span<std::byte> bytes() const { return {memory_.get(), size_}; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(memory_.get());
  }
  /// Shares the memory, which must not be written afterwards.
  Blob blob() const { return {memory_, bytes()}; }

 private:
  std::shared_ptr<std::byte> memory_;
  std::size_t size_;
};

}  // namespace tripod
