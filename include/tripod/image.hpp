#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace tripod {

enum class SampleType { u8, u16, u32, f32 };
enum class ImageFormat { png, jpeg, webp, exr, npy, hdr, ktx2 };

/// Samples are interleaved and tightly packed, top row first, with straight alpha.
struct ImageShape {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t channels = 4;  ///< 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA.
  SampleType type = SampleType::u8;

  std::size_t pixel_count() const { return std::size_t{width} * height; }
  std::size_t sample_size() const { return type == SampleType::u8 ? 1 : type == SampleType::u16 ? 2 : 4; }
  std::size_t byte_size() const { return pixel_count() * channels * sample_size(); }
  bool operator==(const ImageShape&) const = default;
};

/// Borrows its pixels, which must outlive it.
struct ImageView {
  ImageShape shape;
  std::span<const std::byte> data;
};

/// UTF-8 text stored beside the pixels. PNG and EXR files keep it.
using ImageMetadata = std::map<std::string, std::string>;

struct Image {
  ImageShape shape;
  std::vector<std::byte> data;
  ImageMetadata metadata;

  operator ImageView() const { return {shape, data}; }

  template <class T>
  std::span<T> samples() {
    return {reinterpret_cast<T*>(data.data()), data.size() / sizeof(T)};
  }
  template <class T>
  std::span<const T> samples() const {
    return {reinterpret_cast<const T*>(data.data()), data.size() / sizeof(T)};
  }
};

// These are safe to call from several threads at once, and throw Error on bad input.

/// The format that a path's extension names, in any letter case.
ImageFormat image_format_of(const std::filesystem::path& path);

/// Tells the format from the bytes. Colour profiles and gamma chunks are ignored.
Image decode_image(std::span<const std::byte> bytes);

/// PNG takes u8 and u16; JPEG and WebP (lossless) u8; EXR f32 and u32; NPY any type. HDR and KTX2 are only read.
std::vector<std::byte> encode_image(const ImageView& image, ImageFormat format, const ImageMetadata& metadata = {});

Image load_image(const std::filesystem::path& path);

/// The extension picks the format. An earlier file is replaced in one step, or left intact on failure.
void save_image(const std::filesystem::path& path, const ImageView& image, const ImageMetadata& metadata = {});

}  // namespace tripod
