// Picks the codec: by signature for reading, by extension for writing.
#include "image/codec.hpp"

#include <algorithm>
#include <array>

#include "base/confinement.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "image/codecs/codecs.hpp"
#include "image/files.hpp"
#include "image/ktx2/ktx2.hpp"
#include "image/pixels.hpp"

namespace tripod {
namespace image {
namespace {

struct Reader {
  ImageFormat format;
  std::string_view signature;
  ImageShape (*read_shape)(Bytes);
  Image (*decode)(Bytes);
  void (*decode_rgba8)(Bytes, std::span<std::byte>) = nullptr;  ///< Null for formats that hold values.
};

constexpr std::array readers{
    Reader{ImageFormat::png, "\x89PNG", png::read_shape, png::decode, png::decode_rgba8},
    Reader{ImageFormat::jpeg, "\xFF\xD8\xFF", jpeg::read_shape, jpeg::decode, jpeg::decode_rgba8},
    Reader{ImageFormat::webp, "RIFF", webp::read_shape, webp::decode, webp::decode_rgba8},
    Reader{ImageFormat::exr, "\x76\x2F\x31\x01", exr::read_shape, exr::decode},
    Reader{ImageFormat::npy, "\x93NUMPY", npy::read_shape, npy::decode},
    Reader{ImageFormat::hdr, "#?", hdr::read_shape, hdr::decode},
    Reader{ImageFormat::ktx2, ktx2::signature, ktx2::read_shape, ktx2::decode, ktx2::decode_rgba8},
};

const Reader& reader_for(Bytes bytes) {
  const std::string_view text = text_of(bytes);
  for (const Reader& reader : readers) {
    if (text.starts_with(reader.signature)) return reader;
  }
  if (text.empty()) fail("the file is empty");
  if (text.starts_with("version https://git-lfs")) fail("this is a Git LFS pointer, not an image (run git lfs pull)");
  fail("not a PNG, JPEG, WebP, KTX2, OpenEXR, NumPy or Radiance image");
}

void check_sample_type(SampleType type, std::string_view format, std::initializer_list<SampleType> supported) {
  if (std::ranges::contains(supported, type)) return;
  const bool is_picture = type == SampleType::u8 || type == SampleType::u16;
  fail("{} cannot hold {} samples (use {} or .npy)", format, name_of(type), is_picture ? ".png" : ".exr");
}

}  // namespace

ImageInfo inspect(Bytes bytes) {
  const Reader& reader = reader_for(bytes);
  const ImageShape shape = reader.read_shape(bytes);
  return {reader.format, shape.width, shape.height};
}

void decode_rgba8(Bytes bytes, std::span<std::byte> out) {
  const Reader& reader = reader_for(bytes);
  if (!reader.decode_rgba8) fail("a PNG, JPEG, WebP or KTX2 picture is needed here");
  const std::size_t needed = reader.read_shape(bytes).pixel_count() * 4;
  if (out.size() != needed) fail("the picture takes {} bytes, but there is room for {}", needed, out.size());
  reader.decode_rgba8(bytes, out);
}

std::optional<ImageFormat> format_named_by(const std::filesystem::path& path) {
  using enum ImageFormat;
  static constexpr std::pair<std::string_view, ImageFormat> extensions[] = {
      {".png", png}, {".jpg", jpeg}, {".jpeg", jpeg}, {".webp", webp},
      {".exr", exr}, {".npy", npy},  {".hdr", hdr},   {".ktx2", ktx2}};
  const std::string extension = lower_extension(path);
  for (const auto& [name, format] : extensions) {
    if (name == extension) return format;
  }
  return std::nullopt;
}

std::set<std::filesystem::path> list_images(const std::filesystem::path& folder) {
  check_reachable(folder);
  std::set<std::filesystem::path> names;
  try {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (format_named_by(entry.path()) && !entry.is_directory()) names.insert(entry.path().lexically_relative(folder));
    }
  } catch (const std::filesystem::filesystem_error& error) {
    fail("{}: cannot list: {}", folder.string(), error.code().message());
  }
  return names;
}

}  // namespace image

ImageFormat image_format_of(const std::filesystem::path& path) {
  if (const auto format = image::format_named_by(path)) return *format;
  fail("{}: the extension names no image format (use .png, .jpg, .webp, .exr or .npy)", path.string());
}

Image decode_image(Bytes bytes) { return image::reader_for(bytes).decode(bytes); }

std::vector<std::byte> encode_image(const ImageView& image, ImageFormat format, const ImageMetadata& metadata) {
  using enum SampleType;
  image::check_view(image);
  switch (format) {
    case ImageFormat::png:
      image::check_sample_type(image.shape.type, "PNG", {u8, u16});
      return image::png::encode(image, metadata);
    case ImageFormat::jpeg: image::check_sample_type(image.shape.type, "JPEG", {u8}); return image::jpeg::encode(image);
    case ImageFormat::webp: image::check_sample_type(image.shape.type, "WebP", {u8}); return image::webp::encode(image);
    case ImageFormat::exr:
      image::check_sample_type(image.shape.type, "OpenEXR", {f32, u32});
      return image::exr::encode(image, metadata);
    case ImageFormat::npy: return image::npy::encode(image);
    default: fail(".hdr and .ktx2 are only read (use .png, .jpg, .webp, .exr or .npy)");
  }
}

Image load_image(const std::filesystem::path& path) {
  const Blob file = read_file(path);
  return with_context(path.string(), [&] { return decode_image(file); });
}

void save_image(const std::filesystem::path& path, const ImageView& image, const ImageMetadata& metadata) {
  const ImageFormat format = image_format_of(path);
  write_file(path, with_context(path.string(), [&] { return encode_image(image, format, metadata); }));
}

}  // namespace tripod
