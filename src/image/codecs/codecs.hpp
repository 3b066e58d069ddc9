#pragma once

#include "base/blob.hpp"
#include "tripod/image.hpp"

// Each format's entry points. Readers get bytes that begin with the format's signature, and read_shape reads only the
// header. Writers get a checked view of a sample type that the format can hold.
namespace tripod::image {

namespace png {
ImageShape read_shape(Bytes bytes);
Image decode(Bytes bytes);
void decode_rgba8(Bytes bytes, std::span<std::byte> out);
std::vector<std::byte> encode(const ImageView& image, const ImageMetadata& metadata);
}  // namespace png

namespace jpeg {
ImageShape read_shape(Bytes bytes);
Image decode(Bytes bytes);
void decode_rgba8(Bytes bytes, std::span<std::byte> out);
std::vector<std::byte> encode(const ImageView& image);
}  // namespace jpeg

namespace webp {
ImageShape read_shape(Bytes bytes);
Image decode(Bytes bytes);
void decode_rgba8(Bytes bytes, std::span<std::byte> out);
std::vector<std::byte> encode(const ImageView& image);
}  // namespace webp

namespace exr {
ImageShape read_shape(Bytes bytes);
Image decode(Bytes bytes);
std::vector<std::byte> encode(const ImageView& image, const ImageMetadata& metadata);
}  // namespace exr

namespace npy {
ImageShape read_shape(Bytes bytes);
Image decode(Bytes bytes);
std::vector<std::byte> encode(const ImageView& image);
}  // namespace npy

namespace hdr {
ImageShape read_shape(Bytes bytes);
Image decode(Bytes bytes);
}  // namespace hdr

inline void append(std::vector<std::byte>& out, Bytes bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

}  // namespace tripod::image
