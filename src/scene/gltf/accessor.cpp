#include "scene/gltf/accessor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace tripod::scene::gltf {
namespace {

Component read_component(Json json) {
  const std::uint64_t code = json.integer();
  if (code < std::uint64_t(Component::i8) || code > std::uint64_t(Component::f32)) {
    json.refuse("{} is not a component type", code);
  }
  return static_cast<Component>(code);
}

std::size_t read_width(Json json) {
  constexpr std::pair<std::string_view, std::size_t> types[] = {
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  for (const auto& [name, width] : types) {
    if (name == json.text()) return width;
  }
  json.refuse(R"("{}" is not a type that can be used here)", json.text());
}

template <class In, class Out>
Out convert(const std::byte* bytes, bool normalized) {
  In value;
  std::memcpy(&value, bytes, sizeof value);
  if constexpr (std::is_integral_v<In> && std::is_floating_point_v<Out>) {
    if (normalized) return std::max(Out(value) / Out(std::numeric_limits<In>::max()), Out(-1));
  }
  return static_cast<Out>(value);
}

// Interleaved floats are the usual case, and a copy of constant size is several times quicker than a loop.
template <std::size_t size>
void gather(const Accessor& accessor, void* out, std::size_t count, Selection selection) {
  const std::byte* bytes = accessor.bytes.data();
  const std::size_t stride = accessor.stride;
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(static_cast<std::byte*>(out) + i * size, bytes + (selection.empty() ? i : selection[i]) * stride, size);
  }
}

template <class In, class Out>
void read_elements(const Accessor& accessor, Out* out, std::size_t out_width, Selection selection) {
  const std::size_t width = accessor.width;
  const std::size_t count = selection.empty() ? accessor.count : selection.size();
  const bool normalized = accessor.normalized;
  const std::byte* bytes = accessor.bytes.data();
  const auto read_one = [&](const std::byte* element, Out* to) {
    for (std::size_t c = 0; c < out_width; ++c) {
      to[c] = c < width ? convert<In, Out>(element + c * sizeof(In), normalized) : Out(1);
    }
  };

  if (accessor.bytes.empty()) {
    constexpr std::array<std::byte, 64> zeros{};
    for (std::size_t i = 0; i < count; ++i) read_one(zeros.data(), out + i * out_width);
  } else if (std::is_same_v<In, Out> && width == out_width && width >= 2 && width <= 4) {
    (width == 2 ? gather<8> : width == 3 ? gather<12> : gather<16>)(accessor, out, count, selection);
  } else if (!selection.empty() || width != out_width || accessor.stride != width * sizeof(In)) {
    for (std::size_t i = 0; i < count; ++i) {
      read_one(bytes + (selection.empty() ? i : selection[i]) * accessor.stride, out + i * out_width);
    }
  } else if constexpr (std::is_same_v<In, Out>) {
    std::memcpy(out, bytes, count * accessor.stride);
  } else {
    for (std::size_t i = 0; i < count * width; ++i) out[i] = convert<In, Out>(bytes + i * sizeof(In), normalized);
  }

  for (std::size_t entry = 0; entry < accessor.sparse_indices.size(); ++entry) {
    std::size_t place = accessor.sparse_indices[entry];
    if (!selection.empty()) {
      const auto found = std::ranges::lower_bound(selection, place);
      if (found == selection.end() || *found != place) continue;
      place = found - selection.begin();
    }
    read_one(accessor.sparse_values.data() + entry * width * sizeof(In), out + place * out_width);
  }
}

}  // namespace

std::size_t size_of(Component component) {
  return component <= Component::u8 ? 1 : component <= Component::u16 ? 2 : 4;
}

bool all_finite(std::span<const float> values) {
  int bad = 0;  // No early exit, so that the loop is vectorised.
  for (const float value : values) bad |= !(std::abs(value) <= std::numeric_limits<float>::max());
  return bad == 0;
}

std::size_t Accessor::reserve(Selection selection, std::size_t element_size) const {
  const std::size_t elements = selection.empty() ? count : selection.size();
  allowance->spend(elements * element_size, json);
  return elements;
}

void Accessor::read_into(float* out, std::size_t out_width, Selection selection) const {
  switch (component) {
    case Component::i8: return read_elements<std::int8_t>(*this, out, out_width, selection);
    case Component::u8: return read_elements<std::uint8_t>(*this, out, out_width, selection);
    case Component::i16: return read_elements<std::int16_t>(*this, out, out_width, selection);
    case Component::u16: return read_elements<std::uint16_t>(*this, out, out_width, selection);
    case Component::i32: return read_elements<std::int32_t>(*this, out, out_width, selection);
    case Component::u32: return read_elements<std::uint32_t>(*this, out, out_width, selection);
    case Component::f32: return read_elements<float>(*this, out, out_width, selection);
  }
}

std::vector<float> Accessor::read_finite() const {
  std::vector<float> values(reserve({}, width * sizeof(float)) * width);
  read_into(values.data(), width, {});
  if (!all_finite(values)) json.refuse("holds a value that is NaN or infinite");
  return values;
}

std::vector<std::uint32_t> Accessor::read_unsigned(Selection selection) const {
  std::vector<std::uint32_t> values(reserve(selection, width * sizeof(std::uint32_t)) * width);
  switch (component) {
    case Component::u8: read_elements<std::uint8_t>(*this, values.data(), width, selection); break;
    case Component::u16: read_elements<std::uint16_t>(*this, values.data(), width, selection); break;
    case Component::i32:
    case Component::u32: read_elements<std::uint32_t>(*this, values.data(), width, selection); break;
    default: json["componentType"].refuse("indices and joints must be unsigned integers");
  }
  return values;
}

const Accessor& Accessor::expect_width(std::size_t least, std::size_t most, std::string_view use) const {
  if (width < least || width > most) json["type"].refuse("{} cannot be {}", use, json["type"].text());
  return *this;
}

Accessor Accessors::shape_at(Json reference) const {
  const Json json = list_[index(reference)];
  Accessor accessor{.json = json,
                    .allowance = &allowance_,
                    .component = read_component(json["componentType"]),
                    .normalized = json["normalized"].boolean_or(false),
                    .width = read_width(json["type"]),
                    .count = json["count"].integer()};
  if (accessor.count > std::numeric_limits<std::uint32_t>::max()) {
    json["count"].refuse("{} is past the limit of {}", accessor.count, std::numeric_limits<std::uint32_t>::max());
  }
  accessor.stride = accessor.width * size_of(accessor.component);
  return accessor;
}

Accessor Accessors::at(Json reference) const {
  Accessor accessor = shape_at(reference);
  const Json json = accessor.json;
  if (json["bufferView"] && accessor.count > 0) {
    const std::size_t element_size = accessor.stride;
    if (const std::size_t stride = view_at(json["bufferView"]).stride) accessor.stride = stride;
    if (accessor.stride < element_size) {
      json.refuse("its elements have {} bytes, but its view's byteStride is {}", element_size, accessor.stride);
    }
    accessor.bytes = range(json, (accessor.count - 1) * accessor.stride + element_size);
  }
  if (json["sparse"]) read_sparse(json["sparse"], accessor);
  return accessor;
}

Blob Accessors::range(Json json, std::uint64_t size) const {
  const Blob& view = view_at(json["bufferView"]).bytes;
  const std::uint64_t offset = json["byteOffset"].integer_or(0);
  if (offset + size > view.size()) {
    json.refuse("its count and byteOffset need {} bytes, but bufferViews[{}] has {}", offset + size,
                json["bufferView"].integer(), view.size());
  }
  return view.slice(offset, size);
}

void Accessors::read_sparse(Json json, Accessor& accessor) const {
  Accessor indices{.json = json["indices"],
                   .allowance = &allowance_,
                   .component = read_component(json["indices"]["componentType"]),
                   .count = json["count"].integer()};
  indices.stride = size_of(indices.component);
  indices.bytes = range(indices.json, indices.count * indices.stride);
  accessor.sparse_values = range(json["values"], indices.count * accessor.width * size_of(accessor.component));
  accessor.sparse_indices = indices.read_unsigned();
  for (const std::uint32_t index : accessor.sparse_indices) {
    if (index >= accessor.count)
      indices.json.refuse("index {} is out of range: the count is {}", index, accessor.count);
  }
}

}  // namespace tripod::scene::gltf
