#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfStringAttribute.h>

#include <algorithm>

#include "base/error.hpp"
#include "image/codecs/codecs.hpp"
#include "image/pixels.hpp"

namespace tripod::image::exr {
namespace {

class MemoryInput : public Imf::IStream {
 public:
  explicit MemoryInput(Bytes bytes) : IStream("image"), text_(text_of(bytes)) {}
  bool read(char* out, int count) override {
    if (read(out, count, position_) != count) throw Iex::InputExc("the file is truncated");
    position_ += count;
    return position_ < text_.size();
  }
  std::int64_t read(void* out, std::uint64_t count, std::uint64_t offset) override {
    return offset < text_.size() ? text_.copy(static_cast<char*>(out), count, offset) : 0;
  }
  bool isStatelessRead() const override { return true; }
  std::int64_t size() override { return std::ssize(text_); }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

 private:
  std::string_view text_;
  std::uint64_t position_ = 0;
};

template <class Action>
auto translating_errors(Action action) {
  try {
    return action();
  } catch (const Iex::BaseExc& error) {
    fail("the OpenEXR file is truncated or corrupt: {}", error.what());
  }
}

/// The library would print its errors as well as throw them.
Imf::ContextInitializer quiet_context(MemoryInput& input) {
  return Imf::ContextInitializer().setInputStream(&input).setErrorHandler(
      [](exr_const_context_t, exr_result_t, const char*) {});
}

using Names = std::vector<std::string>;

/// RGB(A) or Y(A), at the top level or else in the first layer that has them; failing that, all of up to four.
Names picture_channels(const Imf::ChannelList& channels) {
  if (channels.findChannel("RY")) fail("luminance-chroma OpenEXR is not supported (save it as RGB)");
  Names all;
  Names layers{""};
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string& name = all.emplace_back(channel.name());
    if (name.ends_with(".R")) layers.push_back(name.substr(0, name.size() - 1));
  }
  const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
  for (const std::string& layer : layers) {
    Names names{layer + "R", layer + "G", layer + "B"};
    if (!std::ranges::all_of(names, has) && !has(layer + "X")) names = {layer + "Y"};
    if (!std::ranges::all_of(names, has)) continue;
    if (has(layer + "A")) names.push_back(layer + "A");
    return names;
  }
  if (all.empty() || all.size() > 4) fail("none of the OpenEXR's {} channels are R, G and B, or Y", all.size());
  return all;
}

ImageShape shape_of(const Imf::Header& header, const Names& names) {
  const Imath::Box2i& window = header.dataWindow();
  const std::int64_t width = std::int64_t{window.max.x} - window.min.x + 1;
  const std::int64_t height = std::int64_t{window.max.y} - window.min.y + 1;
  check_size(width, height);
  const bool integers =
      std::ranges::all_of(names, [&](const std::string& name) { return header.channels()[name].type == Imf::UINT; });
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
          static_cast<std::uint32_t>(names.size()), integers ? SampleType::u32 : SampleType::f32};
}

Imf::PixelType pixel_type(const ImageShape& shape) { return shape.type == SampleType::u32 ? Imf::UINT : Imf::FLOAT; }

Imf::FrameBuffer frame_buffer(const ImageView& image, const Names& names, const Imath::Box2i& window) {
  Imf::FrameBuffer buffer;
  for (std::size_t c = 0; c < names.size(); ++c) {
    buffer.insert(names[c], Imf::Slice::Make(pixel_type(image.shape), &image.data[4 * c], window, 4 * names.size(),
                                             row_size(image.shape)));
  }
  return buffer;
}

/// Throws for a file that is cut short or lies about its size, before memory is spent on the whole image.
void read_last_row(Imf::InputFile& file, const ImageShape& shape, const Names& names) {
  Imath::Box2i window = file.header().dataWindow();
  window.min.y = window.max.y;
  const Image row = blank_image({shape.width, 1, shape.channels, shape.type});
  file.setFrameBuffer(frame_buffer(row, names, window));
  file.readPixels(window.max.y);
}

}  // namespace

ImageShape read_shape(Bytes bytes) {
  return translating_errors([&] {
    MemoryInput input(bytes);
    const Imf::InputFile file(input.fileName(), quiet_context(input));
    return shape_of(file.header(), picture_channels(file.header().channels()));
  });
}

Image decode(Bytes bytes) {
  return translating_errors([&] {
    MemoryInput input(bytes);
    Imf::InputFile file(input.fileName(), quiet_context(input));
    const Imf::Header& header = file.header();
    const Names names = picture_channels(header.channels());
    const ImageShape shape = shape_of(header, names);
    read_last_row(file, shape, names);
    Image image = blank_image(shape);
    file.setFrameBuffer(frame_buffer(image, names, header.dataWindow()));
    file.readPixels(header.dataWindow().min.y, header.dataWindow().max.y);
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
      const auto* text = dynamic_cast<const Imf::StringAttribute*>(&entry.attribute());
      if (text && std::string_view(entry.name()) != "type") image.metadata[entry.name()] = text->value();
    }
    return image;
  });
}

}  // namespace tripod::image::exr
