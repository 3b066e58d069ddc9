// Radiance pictures (Ward, "Real Pixels", Graphics Gems II): three 8-bit mantissas that share an exponent.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "image/codecs/codecs.hpp"
#include "image/pixels.hpp"

namespace tripod::image::hdr {
namespace {

using Data = std::span<const std::uint8_t>;

/// One half of the resolution line, such as "-Y 512".
struct Axis {
  bool is_x;
  bool backwards;  ///< Right to left, or bottom to top.
  std::uint32_t size;
};

struct Picture {
  Axis scanlines;
  Axis pixels;
  Data data;

  ImageShape shape() const {
    return {(pixels.is_x ? pixels : scanlines).size, (pixels.is_x ? scanlines : pixels).size, 3, SampleType::f32};
  }
};

std::string_view take_line(std::string_view& rest) {
  const std::size_t end = rest.find('\n');
  if (end == std::string_view::npos) fail("the Radiance file is truncated: its header has no size line");
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(end + 1);
  return trimmed(line);
}

bool starts_with_axis(std::string_view text) {
  return text.size() > 2 && (text[0] == '-' || text[0] == '+') && (text[1] == 'X' || text[1] == 'Y');
}

Axis take_axis(std::string_view& line) {
  if (!starts_with_axis(line)) fail("the Radiance size line is not like \"-Y 512 +X 1024\"");
  Axis axis{.is_x = line[1] == 'X', .backwards = line.starts_with("-X") || line.starts_with("+Y")};
  line = trimmed(line.substr(2));
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), axis.size);
  if (error != std::errc{}) fail("the Radiance size line has {:?} where a size should be", line.substr(0, 32));
  line = trimmed(line.substr(end - line.data()));
  return axis;
}

Picture parse(Bytes bytes) {
  std::string_view rest = text_of(bytes);
  std::string_view line;
  while (!starts_with_axis(line = take_line(rest))) {
    if (line.starts_with("FORMAT=") && trimmed(line.substr(7)) != "32-bit_rle_rgbe") {
      fail("Radiance format {:?} is not supported (save it as RGBE)", line.substr(7, 32));
    }
  }
  const Picture picture{.scanlines = take_axis(line),
                        .pixels = take_axis(line),
                        .data = {reinterpret_cast<const std::uint8_t*>(rest.data()), rest.size()}};
  if (picture.scanlines.is_x == picture.pixels.is_x) fail("the Radiance size line names one axis twice");
  check_size(picture.shape().width, picture.shape().height);
  return picture;
}

const std::uint8_t* take(Data& rest, std::size_t count) {
  if (rest.size() < count) fail("the Radiance file is truncated");
  const std::uint8_t* start = rest.data();
  rest = rest.subspan(count);
  return start;
}

void check_run(std::size_t count, std::size_t room) {
  if (count == 0 || count > room) fail("the Radiance file is corrupt: a run does not fit its scanline");
}

/// The usual encoding: each of the four components in turn, as runs and literals.
void take_planar_runs(Data& rest, std::size_t length, std::uint8_t* planes) {
  for (std::size_t at = 0; at < 4 * length;) {
    const std::size_t code = *take(rest, 1);
    const bool is_run = code > 128;
    const std::size_t count = is_run ? code - 128 : code;
    check_run(count, 4 * length - at);
    const std::uint8_t* values = take(rest, is_run ? 1 : count);
    if (planes && is_run) std::fill_n(planes + at, count, *values);
    if (planes && !is_run) std::copy_n(values, count, planes + at);
    at += count;
  }
}

/// The original encoding: whole pixels, where (1, 1, 1, n) repeats the last, and consecutive counts are base 256.
void take_flat_pixels(Data& rest, std::size_t length, std::uint8_t* planes) {
  const std::uint8_t* pixel = nullptr;
  std::size_t scale = 1;
  for (std::size_t x = 0; x < length;) {
    const std::uint8_t* next = take(rest, 4);
    const bool is_repeat = pixel && next[0] == 1 && next[1] == 1 && next[2] == 1;
    const std::size_t count = is_repeat ? next[3] * scale : 1;
    if (is_repeat) check_run(std::max(count, scale), length - x);  // A digit may be 0, but no place past the end.
    if (!is_repeat) pixel = next;
    scale = is_repeat ? scale * 256 : 1;
    for (std::size_t c = 0; planes && c < 4; ++c) std::fill_n(planes + c * length + x, count, pixel[c]);
    x += count;
  }
}

/// Takes a scanline off `rest` into four planes of `length` bytes; with null `planes`, only checks it.
void take_scanline(Data& rest, std::size_t length, std::uint8_t* planes) {
  const bool is_planar = rest.size() >= 4 && rest[0] == 2 && rest[1] == 2 && rest[2] < 128;
  if (!is_planar) return take_flat_pixels(rest, length, planes);
  const std::uint8_t* marker = take(rest, 4);
  if (marker[2] * 256U + marker[3] != length) fail("the Radiance file is corrupt: a scanline has the wrong length");
  take_planar_runs(rest, length, planes);
}

void store_scanline(const Picture& picture, std::size_t index, const std::uint8_t* planes, float* rgb) {
  static const std::array<float, 256> scales = [] {
    std::array<float, 256> table{};
    for (int exponent = 1; exponent < 256; ++exponent) table[exponent] = std::ldexp(1.0F, exponent - 136);
    return table;
  }();
  const std::size_t width = picture.shape().width;
  const auto offset = [&](const Axis& axis, std::size_t i) {
    return (axis.backwards ? axis.size - 1 - i : i) * (axis.is_x ? 3 : 3 * width);
  };
  const std::size_t length = picture.pixels.size;
  for (std::size_t i = 0; i < length; ++i) {
    float* pixel = rgb + offset(picture.scanlines, index) + offset(picture.pixels, i);
    const float scale = scales[planes[3 * length + i]];
    for (std::size_t c = 0; c < 3; ++c) pixel[c] = static_cast<float>(planes[c * length + i]) * scale;
  }
}

}  // namespace

ImageShape read_shape(Bytes bytes) { return parse(bytes).shape(); }

Image decode(Bytes bytes) {
  const Picture picture = parse(bytes);
  const std::size_t length = picture.pixels.size;
  // Finding where scanlines start proves the size before memory is spent on it, and lets them decode in parallel.
  std::vector<Data> scanlines;
  for (Data rest = picture.data; scanlines.size() < picture.scanlines.size; take_scanline(rest, length, nullptr)) {
    scanlines.push_back(rest);
  }
  Image image = blank_image(picture.shape());
  parallel_ranges(scanlines.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint8_t> planes(4 * length);
    for (std::size_t i = begin; i < end; ++i) {
      take_scanline(scanlines[i], length, planes.data());
      store_scanline(picture, i, planes.data(), image.samples<float>().data());
    }
  });
  return image;
}

}  // namespace tripod::image::hdr
