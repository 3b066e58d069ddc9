// On the library's C interface, which lets our own workers compress the chunks. Its C++ one has a pool for the process.
#include <openexr.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "image/codecs/codecs.hpp"
#include "image/pixels.hpp"

namespace tripod::image::exr {
namespace {

using File = std::vector<std::byte>;

/// Fixed by the format, for ZIP.
constexpr std::size_t chunk_rows = 16;

void check(exr_result_t result) {
  if (result != EXR_ERR_SUCCESS) fail("the OpenEXR file cannot be written: {}", exr_get_default_error_message(result));
}

std::int64_t write_at(exr_const_context_t, void* to, const void* data, std::uint64_t size, std::uint64_t offset,
                      exr_stream_error_func_ptr_t) {
  File& file = *static_cast<File*>(to);
  file.resize(std::max(file.size(), offset + size));
  std::copy_n(static_cast<const std::byte*>(data), size, file.data() + offset);
  return static_cast<std::int64_t>(size);
}

/// One letter each, in the image's order.
std::string channel_names(const ImageShape& shape) {
  return std::string(shape.channels < 3 ? "Y" : "RGB") + (has_alpha(shape) ? "A" : "");
}

void write_header(exr_context_t context, const ImageShape& shape, const ImageMetadata& metadata) {
  int part = 0;
  check(exr_add_part(context, nullptr, EXR_STORAGE_SCANLINE, &part));
  check(exr_initialize_required_attr_simple(context, part, static_cast<int>(shape.width),
                                            static_cast<int>(shape.height), EXR_COMPRESSION_ZIP));
  check(exr_set_zip_compression_level(context, part, 1));
  const exr_pixel_type_t type = shape.type == SampleType::u32 ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
  for (const char name : channel_names(shape))
    check(exr_add_channel(context, part, std::string(1, name).c_str(), type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
  for (const auto& [key, value] : metadata) {
    if (key.size() > 31) check(exr_set_longname_support(context, 1));
    check(exr_attr_set_string(context, part, key.c_str(), value.c_str()));
  }
  check(exr_write_header(context));
}

File compress_chunk(exr_context_t context, const ImageView& image, std::size_t top) {
  exr_chunk_info_t chunk{};
  check(exr_write_scanline_chunk_info(context, 0, static_cast<int>(top), &chunk));
  exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
  check(exr_encoding_initialize(context, 0, &chunk, &pipeline));
  const std::shared_ptr<void> destroy(nullptr, [&](void*) { exr_encoding_destroy(context, &pipeline); });
  const std::string names = channel_names(image.shape);
  for (exr_coding_channel_info_t& channel : std::span(pipeline.channels, pipeline.channel_count)) {
    channel.encode_from_ptr = row_of<std::uint8_t>(image, top) + 4 * names.find(channel.channel_name[0]);
    channel.user_pixel_stride = static_cast<int>(4 * names.size());
    channel.user_line_stride = static_cast<int>(row_size(image.shape));
  }
  check(exr_encoding_choose_default_routines(context, 0, &pipeline));
  pipeline.yield_until_ready_fn = nullptr;
  File compressed;
  pipeline.encoding_user_data = &compressed;
  pipeline.write_fn = [](exr_encode_pipeline_t* done) -> exr_result_t {
    write_at(nullptr, done->encoding_user_data, done->compressed_buffer, done->compressed_bytes, 0, nullptr);
    return EXR_ERR_SUCCESS;
  };
  check(exr_encoding_run(context, 0, &pipeline));
  return compressed;
}

}  // namespace

File encode(const ImageView& image, const ImageMetadata& metadata) {
  File file;
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  options.user_data = &file;
  options.write_fn = write_at;
  options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
  exr_context_t context = nullptr;
  check(exr_start_write(&context, "image", EXR_WRITE_FILE_DIRECTLY, &options));
  const std::shared_ptr<void> finish(nullptr, [&](void*) { exr_finish(&context); });
  write_header(context, image.shape, metadata);

  std::vector<File> chunks((image.shape.height + chunk_rows - 1) / chunk_rows);
  parallel_for(chunks.size(), [&](std::size_t i) { chunks[i] = compress_chunk(context, image, i * chunk_rows); });
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    const File chunk = std::move(chunks[i]);
    check(exr_write_scanline_chunk(context, 0, static_cast<int>(i * chunk_rows), chunk.data(), chunk.size()));
  }
  check(exr_finish(&context));
  return file;
}

}  // namespace tripod::image::exr
