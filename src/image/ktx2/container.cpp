// The file structure of KTX 2.0, and the basic descriptor block of the Khronos Data Format Specification.
#include "image/ktx2/container.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "image/ktx2/ktx2.hpp"
#include "image/ktx2/reading.hpp"
#include "image/pixels.hpp"

namespace tripod::image::ktx2 {
namespace {

enum class Supercompression : std::uint32_t { none = 0, basis_lz = 1, zstd = 2 };

struct Header {
  std::array<char, 12> signature;
  std::uint32_t vk_format, type_size, width, height, depth, layers, faces, levels;
  Supercompression supercompression;
  std::uint32_t descriptor_offset, descriptor_size, metadata_offset, metadata_size;
  std::uint64_t global_offset, global_size;
};

struct LevelIndex {
  std::uint64_t offset, size, inflated_size;
};

struct PlainFormat {
  std::uint32_t unorm, srgb;  // Values of VkFormat.
  std::uint32_t channels;
  std::string_view order;
};

void describe_plain(std::uint32_t vk_format, Container& file) {
  static constexpr std::array<PlainFormat, 6> formats{{{9, 15, 1, "rrr1"},
                                                       {16, 22, 2, "rg01"},
                                                       {23, 29, 3, "rgb1"},
                                                       {30, 36, 3, "bgr1"},
                                                       {37, 43, 4, "rgba"},
                                                       {44, 50, 4, "bgra"}}};
  const auto format =
      std::ranges::find_if(formats, [&](const PlainFormat& f) { return f.unorm == vk_format || f.srgb == vk_format; });
  if (format == formats.end()) fail("KTX2: VkFormat {} is not supported (use ETC1S, UASTC or 8-bit RGBA)", vk_format);
  file.channels = format->channels;
  file.order = format->order;
  file.inflated_size = std::size_t{file.width} * file.height * file.channels;
}

void describe_basis(Bytes descriptor, Container& file) {
  constexpr int etc1s_model = 163, uastc_model = 166, etc1s_green = 4, uastc_rrrg = 5, uastc_rg = 6;
  constexpr std::size_t first_sample = 28, sample_size = 16;
  const auto byte_at = [&](std::size_t at) { return read<std::uint8_t>(descriptor, at, "the format descriptor"); };
  const auto channel = [&](std::size_t sample) { return byte_at(first_sample + sample * sample_size + 3) & 15; };

  const int model = byte_at(12);
  if (model == etc1s_model) {
    file.encoding = Encoding::etc1s;
    if (descriptor.size() >= first_sample + 2 * sample_size && channel(1) == etc1s_green) file.order = "ra01";
  } else if (model == uastc_model) {
    file.encoding = Encoding::uastc;
    file.inflated_size = std::size_t{16} * ((file.width + 3) / 4) * ((file.height + 3) / 4);
    if (channel(0) == uastc_rrrg) file.order = "ra01";
    if (channel(0) == uastc_rg) file.order = "rg01";
  } else {
    fail("KTX2: colour model {} is not supported (use ETC1S, UASTC or 8-bit RGBA)", model);
  }
}

void check_supercompression(Supercompression scheme, Encoding encoding) {
  if (scheme > Supercompression::zstd) {
    fail("KTX2: supercompression scheme {} is not supported (use Zstandard or none)", std::to_underlying(scheme));
  }
  if ((scheme == Supercompression::basis_lz) != (encoding == Encoding::etc1s)) {
    fail("KTX2: ETC1S and BasisLZ supercompression can only be used together");
  }
}

}  // namespace

Container read_container(Bytes bytes) {
  if (!text_of(bytes).starts_with(signature)) fail("not a KTX 2.0 file");
  const auto header = read<Header>(bytes, 0, "the header");
  if (header.depth > 1 || header.layers > 1 || header.faces != 1) {
    fail("KTX2: this is a cube map, an array or a volume, and one flat picture is needed");
  }
  Container file{.width = header.width,
                 .height = std::max(header.height, 1U),
                 .level_count = std::max(header.levels, 1U),
                 .is_zstd = header.supercompression == Supercompression::zstd};
  check_size(file.width, file.height);

  if (header.vk_format == 0) {
    describe_basis(part(bytes, header.descriptor_offset, header.descriptor_size, "the format descriptor"), file);
  } else {
    describe_plain(header.vk_format, file);
  }
  check_supercompression(header.supercompression, file.encoding);

  const auto level = read<LevelIndex>(bytes, sizeof(Header), "the level index");
  file.level = part(bytes, level.offset, level.size, "level 0");
  if (file.encoding == Encoding::etc1s) {
    file.global_data = part(bytes, header.global_offset, header.global_size, "the global data");
  } else if (const std::uint64_t size = file.is_zstd ? level.inflated_size : level.size; size != file.inflated_size) {
    fail("KTX2: level 0 holds {} bytes, but {}x{} texels take {}", size, file.width, file.height, file.inflated_size);
  }
  return file;
}

}  // namespace tripod::image::ktx2
