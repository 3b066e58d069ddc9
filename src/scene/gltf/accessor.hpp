#pragma once

#include "scene/gltf/buffers.hpp"

namespace tripod::scene::gltf {

enum class Component { i8 = 5120, u8, i16, u16, i32, u32, f32 };

std::size_t size_of(Component component);

/// The elements to read, in ascending order; empty for all of them.
using Selection = std::span<const std::uint32_t>;

/// Typed elements whose bytes are known to be there.
struct Accessor {
  Json json;
  const Allowance* allowance = nullptr;
  Component component = Component::f32;
  bool normalized = false;
  std::size_t width = 1;  ///< Components in an element.
  std::size_t count = 0;
  Blob bytes;  ///< Empty when every element is zero.
  std::size_t stride = 0;
  std::vector<std::uint32_t> sparse_indices;
  Blob sparse_values;

  /// Dequantised elements. T is made of floats; those that an element has no component for are 1.
  template <class T>
  std::vector<T> read(Selection selection = {}) const {
    std::vector<T> values(reserve(selection, sizeof(T)));
    read_into(reinterpret_cast<float*>(values.data()), sizeof(T) / sizeof(float), selection);
    return values;
  }
  /// Every component in turn; NaN and infinity are refused.
  std::vector<float> read_finite() const;
  std::vector<std::uint32_t> read_unsigned(Selection selection = {}) const;

  /// Refuses an accessor of another width.
  const Accessor& expect_width(std::size_t least, std::size_t most, std::string_view use) const;

 private:
  std::size_t reserve(Selection selection, std::size_t element_size) const;
  void read_into(float* out, std::size_t out_width, Selection selection) const;
};

bool all_finite(std::span<const float> values);

/// A file's accessors. Each is checked when it is asked for, which any thread may do.
class Accessors {
 public:
  Accessors(Json root, std::vector<BufferView> views, const Allowance& allowance)
      : list_(root["accessors"].items()), views_(std::move(views)), allowance_(allowance) {}

  int index(Json reference) const { return reference.index(list_.size(), "accessors"); }
  Accessor at(Json reference) const;
  /// The type and count alone, for data that comes from elsewhere.
  Accessor shape_at(Json reference) const;
  const BufferView& view_at(Json reference) const { return views_[reference.index(views_.size(), "bufferViews")]; }
  const Allowance& allowance() const { return allowance_; }

 private:
  Blob range(Json json, std::uint64_t size) const;
  void read_sparse(Json json, Accessor& accessor) const;

  std::vector<Json> list_;
  std::vector<BufferView> views_;
  const Allowance& allowance_;
};

}  // namespace tripod::scene::gltf
