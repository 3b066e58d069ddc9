#include "scene/ply/table.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tripod::scene::ply {
namespace {

[[noreturn]] void fail_cut_short(const Element& element, std::uint64_t rows) {
  fail("the file is cut short: it holds {} of the {} rows of {:?} that its header promises", rows, element.count,
       element.name);
}

/// None if the element has a list.
std::optional<std::size_t> row_size_of(const Element& element) {
  std::size_t size = 0;
  for (const Property& property : element.properties) {
    if (property.length_type) return std::nullopt;
    size += size_of(property.type);
  }
  return size;
}

float narrowed(double value) {
  if (std::abs(value) > std::numeric_limits<float>::max())
    return std::copysign(std::numeric_limits<float>::infinity(), value > 0 ? 1.0F : -1.0F);
  return static_cast<float>(value);
}

double take_number(std::string_view& line, const Property& property) {
  std::string_view word = take_word(line);
  if (word.empty()) fail("it ends before {}", property.name);
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc() || end != word.end()) {
    fail("{} is {:?}, which is not a number{}", property.name, word.substr(0, 40),
         word.contains(',') ? "; use decimal points, and spaces between numbers" : "");
  }
  return value;
}

}  // namespace

Table::Table(const Header& header, const Element& element) : header_(header), element_(element), body_(header.body) {
  header.encoding == Encoding::ascii ? find_lines() : find_binary_rows();
  native_floats_ = header.encoding == Encoding::little_endian && starts_.empty() &&
                   std::ranges::all_of(element.properties, [](const Property& p) { return p.type == Type::f32; });
}

void Table::find_lines() {
  std::string_view rest = body_;
  for (const Element& element : header_.elements) {
    for (std::uint64_t row = 0; row < element.count && !element.properties.empty();) {
      if (rest.empty()) fail_cut_short(element, row);
      const std::string_view line = trimmed(take_line(rest));
      if (line.empty()) continue;
      // Checked here, so that memory is spent only on rows that the file has the bytes for.
      if (line.size() + 1 < 2 * element.properties.size()) {
        if (rest.empty()) fail_cut_short(element, row);
        fail("row {} of {:?} has fewer than {} values", row + 1, element.name, element.properties.size());
      }
      if (&element == &element_) starts_.push_back(line.data() - body_.data());
      ++row;
    }
    if (&element == &element_) return;
  }
}

void Table::find_binary_rows() {
  std::size_t at = 0;
  for (const Element& element : header_.elements) {
    const std::optional<std::size_t> size = row_size_of(element);
    first_ = at;
    row_size_ = size.value_or(0);
    if (row_size_ > 0 && element.count > (body_.size() - at) / row_size_)
      fail_cut_short(element, (body_.size() - at) / row_size_);
    at += row_size_ * element.count;
    for (std::uint64_t row = 0; !size && row < element.count; ++row) {
      if (&element == &element_) starts_.push_back(at);
      at = skip_binary_row(element, at);
      if (at > body_.size()) fail_cut_short(element, row);
    }
    if (&element == &element_) return;
  }
}

/// Returns where the row ends, which is past the body if the row is not whole.
std::size_t Table::skip_binary_row(const Element& element, std::size_t at, std::span<float> values) const {
  for (std::size_t i = 0; i < element.properties.size(); ++i) {
    const Property& property = element.properties[i];
    const Type type = property.length_type.value_or(property.type);
    if (at + size_of(type) > body_.size()) return body_.size() + 1;
    const double value = binary_value(type, at);
    at += size_of(type);
    if (!values.empty()) values[i] = narrowed(value);
    if (!property.length_type) continue;
    if (value < 0) fail("the list {:?} has a length of {}", property.name, value);
    at += static_cast<std::size_t>(value) * size_of(property.type);
  }
  return at;
}

double Table::binary_value(Type type, std::size_t at) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &body_[at], size_of(type));
  if (header_.encoding == Encoding::big_endian) bits = std::byteswap(bits) >> (64 - 8 * size_of(type));
  switch (type) {
    case Type::i8: return static_cast<std::int8_t>(bits);
    case Type::i16: return static_cast<std::int16_t>(bits);
    case Type::i32: return static_cast<std::int32_t>(bits);
    case Type::f32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Type::f64: return std::bit_cast<double>(bits);
    default: return static_cast<double>(bits);
  }
}

void Table::read_text(std::string_view line, std::span<float> values) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Property& property = element_.properties[i];
    const double value = take_number(line, property);
    values[i] = narrowed(value);
    for (std::size_t item = 0; property.length_type && double(item) < value; ++item) take_number(line, property);
  }
  if (!take_word(line).empty()) fail("it has more values than the header's {} properties", values.size());
}

void Table::read(std::size_t row, std::span<float> values) const {
  const std::size_t at = starts_.empty() ? first_ + row * row_size_ : starts_[row];
  if (native_floats_) {
    std::memcpy(values.data(), &body_[at], row_size_);
  } else if (header_.encoding != Encoding::ascii) {
    skip_binary_row(element_, at, values);
  } else {
    std::string_view rest = body_.substr(at);
    try {
      read_text(take_line(rest), values);
    } catch (const Error& error) {
      fail("line {}: {}", header_.lines + 1 + std::ranges::count(body_.substr(0, at), '\n'), error.what());
    }
  }
}

}  // namespace tripod::scene::ply
