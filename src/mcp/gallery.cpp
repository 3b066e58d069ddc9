#include "mcp/gallery.hpp"

#include "base/base64.hpp"
#include "base/file.hpp"
#include "base/format.hpp"
#include "image/files.hpp"

namespace tripod::mcp {
namespace {

constexpr std::size_t most_pictures = 16;
constexpr std::size_t most_bytes = 32 << 20;

}  // namespace

void Gallery::show(const Image& image) {
  add("image/png", left_out_ > 0 ? Blob() : Blob(encode_image(image, ImageFormat::png, image.metadata)));
}

void Gallery::show_file(const std::filesystem::path& path) {
  const std::optional<ImageFormat> format = image::format_named_by(path);
  const std::string_view media_type = format == ImageFormat::png    ? "image/png"
                                      : format == ImageFormat::jpeg ? "image/jpeg"
                                      : format == ImageFormat::webp ? "image/webp"
                                                                    : "";
  if (!media_type.empty() && files_.insert(path).second) add(media_type, left_out_ > 0 ? Blob() : read_file(path));
}

void Gallery::add(std::string_view media_type, Blob bytes) {
  if (left_out_ > 0 || pictures_.size() == most_pictures || bytes_ + bytes.size() > most_bytes) {
    ++left_out_;
    return;
  }
  bytes_ += bytes.size();
  pictures_.push_back({media_type, std::move(bytes)});
}

// Base64 needs no escaping, so its megabytes bypass the JSON writer.
void Gallery::append_to(std::string& text) const {
  text.reserve(text.size() + bytes_ / 3 * 4 + 4096);
  for (const auto& [media_type, bytes] : pictures_) {
    text += formatted(R"(,{{"type":"image","mimeType":"{}","data":")", media_type);
    append_base64(text, bytes);
    text += "\"}";
  }
  if (left_out_ == 0) return;
  text +=
      formatted(R"(,{{"type":"text","text":"{} of the pictures are not shown: a result holds up to {}, and {} MiB. )"
                R"(Ask for fewer or smaller ones, or write them to an output, perhaps as a sheet."}})",
                left_out_, most_pictures, most_bytes >> 20);
}

}  // namespace tripod::mcp
