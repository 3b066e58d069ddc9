// NumPy's array format (numpy.lib.format): a Python dictionary literal, then the raw elements.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "image/codecs/codecs.hpp"
#include "image/pixels.hpp"
#include "image/simd.hpp"

namespace tripod::image::npy {
namespace {

constexpr std::string_view signature = "\x93NUMPY";

struct ElementType {
  char kind;  ///< b, i, u or f.
  std::size_t size;
  bool big_endian;
};

struct Array {
  ImageShape shape;
  ElementType element;
  bool column_major;
  Bytes data;
};

/// The text from the start of a key's value onwards.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t start =
      header.find_first_not_of(' ', header.find_first_not_of(':', header.find(':', header.find(key))));
  if (start == std::string_view::npos) fail("the NumPy header has no '{}'", key);
  return header.substr(start);
}

ElementType parse_element_type(std::string_view value) {
  if (value.starts_with('[')) fail("a structured NumPy array is not an image");
  const std::string_view name = value.substr(1, value.find(value[0], 1) - 1);
  static constexpr std::string_view known[] = {"b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"};
  if (name.size() != 3 || !std::ranges::contains(known, name.substr(1))) {
    fail("NumPy type {:?} is not supported (save integers or floats)", name.substr(0, 16));
  }
  return {.kind = name[1], .size = static_cast<std::size_t>(name[2] - '0'), .big_endian = name[0] == '>'};
}

SampleType sample_type_for(const ElementType& element) {
  if (element.kind == 'f') return SampleType::f32;
  if (element.kind == 'i' || element.size > 2) return SampleType::u32;
  return element.size == 1 ? SampleType::u8 : SampleType::u16;
}

ImageShape parse_shape(std::string_view value, SampleType type) {
  const std::string_view tuple = value.substr(0, value.find(')') + 1);
  std::vector<std::uint64_t> sizes;
  for (std::size_t at = 1; (at = tuple.find_first_not_of(" ,L)", at)) != std::string_view::npos && sizes.size() < 4;) {
    const auto [end, error] = std::from_chars(&tuple[at], tuple.data() + tuple.size(), sizes.emplace_back());
    if (error != std::errc{}) fail("the NumPy header's shape is corrupt");
    at = end - tuple.data();
  }
  if (sizes.size() == 2) sizes.push_back(1);
  if (sizes.size() != 3 || sizes[2] < 1 || sizes[2] > 4) {
    fail("an array of shape {:?} is not an image: (H, W) or (H, W, 1 to 4) is", tuple.substr(0, 64));
  }
  check_size(sizes[1], sizes[0]);
  return {static_cast<std::uint32_t>(sizes[1]), static_cast<std::uint32_t>(sizes[0]),
          static_cast<std::uint32_t>(sizes[2]), type};
}

Array parse(Bytes bytes) {
  if (bytes.size() < 12) fail("the NumPy file is truncated");
  const int version = std::to_integer<int>(bytes[6]);
  if (version < 1 || version > 3) fail("NumPy format version {} is not supported", version);
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t length =
      version == 1 ? load_unaligned<std::uint16_t>(&bytes[8]) : load_unaligned<std::uint32_t>(&bytes[8]);
  if (length > bytes.size() - start) fail("the NumPy file is truncated");
  const std::string_view header = text_of(bytes.subspan(start, length));

  const ElementType element = parse_element_type(value_of(header, "descr"));
  const ImageShape shape = parse_shape(value_of(header, "shape"), sample_type_for(element));
  const Bytes data = bytes.subspan(start + length);
  const std::size_t needed = shape.pixel_count() * shape.channels * element.size;
  if (data.size() < needed) fail("the NumPy file is truncated: it has {} of {} bytes of data", data.size(), needed);
  return {shape, element, value_of(header, "fortran_order").starts_with("True"), data.first(needed)};
}

float float_from_half(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<float>(bits & 1023);
  const float magnitude = exponent == 0   ? std::ldexp(fraction, -24)
                          : exponent < 31 ? std::ldexp(1024 + fraction, exponent - 25)
                          : fraction == 0 ? INFINITY
                                          : NAN;
  return bits & 0x8000 ? -magnitude : magnitude;
}

/// The bits of the sample that an element becomes.
std::uint32_t convert(const std::byte* from, const ElementType& element) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, element.size);
  if (element.big_endian) bits = std::byteswap(bits) >> (64 - 8 * element.size);
  if (element.kind == 'b') return bits ? 255 : 0;
  if (element.kind == 'f' && element.size != 4) {
    return std::bit_cast<std::uint32_t>(element.size == 2 ? float_from_half(bits)
                                                          : static_cast<float>(std::bit_cast<double>(bits)));
  }
  if ((element.kind == 'i' && bits >> (8 * element.size - 1)) || bits >> 32) {
    fail("the array has integers outside 0 to 4294967295 (save it as float32)");
  }
  return bits;
}

}  // namespace

ImageShape read_shape(Bytes bytes) { return parse(bytes).shape; }

Image decode(Bytes bytes) {
  const auto [shape, element, column_major, data] = parse(bytes);
  Image image = blank_image(shape);
  if (data.size() == shape.byte_size() && (element.kind == 'u' || element.kind == 'f') && !element.big_endian &&
      !column_major) {
    std::ranges::copy(data, image.data.begin());
    return image;
  }
  std::size_t next = 0;
  for (std::size_t y = 0; y < shape.height; ++y) {
    for (std::size_t x = 0; x < shape.width; ++x) {
      for (std::size_t c = 0; c < shape.channels; ++c, ++next) {
        const std::size_t index = column_major ? (c * shape.width + x) * shape.height + y : next;
        const std::uint32_t sample = convert(&data[index * element.size], element);
        std::memcpy(&image.data[next * shape.sample_size()], &sample, shape.sample_size());
      }
    }
  }
  return image;
}

std::vector<std::byte> encode(const ImageView& image) {
  const ImageShape& shape = image.shape;
  std::string header = formatted("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                                 std::array{"|u1", "<u2", "<u4", "<f4"}[std::to_underlying(shape.type)], shape.height,
                                 shape.width, shape.channels == 1 ? "" : formatted(", {}", shape.channels));
  // Version 1.0, padded so that the data starts at byte 128.
  constexpr char header_length = 118;
  header.resize(header_length - 1, ' ');
  header = std::string(signature) + std::string{1, 0, header_length, 0} + header + '\n';

  std::vector<std::byte> file;
  file.reserve(header.size() + image.data.size());
  append(file, bytes_of(header));
  append(file, image.data);
  return file;
}

}  // namespace tripod::image::npy
