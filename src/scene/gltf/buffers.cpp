#include "scene/gltf/buffers.hpp"

#include <meshoptimizer.h>

#include "base/limits.hpp"
#include "base/parallel.hpp"

namespace tripod::scene::gltf {
namespace {

Json meshopt_extension(Json json) {
  const Json ratified = json.extension("KHR_meshopt_compression");
  return ratified ? ratified : json.extension("EXT_meshopt_compression");
}

// Nothing for a buffer that only stands in for compressed data.
std::optional<Blob> read_buffer(Json json, const std::optional<Blob>& glb_chunk, Files& files) {
  if (meshopt_extension(json)["fallback"].boolean_or(false)) return std::nullopt;
  const Json uri = json["uri"];
  const std::optional<Blob> bytes = uri ? files.read(uri) : glb_chunk;
  if (!bytes && uri) uri.refuse("{}", files.not_found(uri));
  if (!bytes) return std::nullopt;
  const std::uint64_t length = json["byteLength"].integer();
  if (length > bytes->size()) {
    const bool is_file = uri && !uri.text().starts_with("data:");
    json.refuse("truncated: byteLength is {}, but {} has {} bytes", length, is_file ? uri.text() : "its data",
                bytes->size());
  }
  return bytes->slice(0, length);
}

Blob read_range(Json json, std::span<const std::optional<Blob>> buffers) {
  const int index = json["buffer"].index(buffers.size(), "buffers");
  const std::optional<Blob>& buffer = buffers[index];
  if (!buffer) json.refuse("buffers[{}] has no data: it needs a uri, or a .glb's binary chunk", index);
  const std::uint64_t offset = json["byteOffset"].integer_or(0);
  const std::uint64_t length = json["byteLength"].integer();
  if (offset + length > buffer->size()) {
    json.refuse("ends at byte {}, past the {} bytes of buffers[{}]", offset + length, buffer->size(), index);
  }
  return buffer->slice(offset, length);
}

// The library asserts on shapes that the extension forbids, so they are checked here.
auto meshopt_decoder(Json json, std::size_t count, std::size_t stride) {
  using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const std::string_view mode = json["mode"].text();
  const bool index_stride = stride == 2 || stride == 4;
  if (mode == "ATTRIBUTES" && stride % 4 == 0) return Decoder{meshopt_decodeVertexBuffer};
  if (mode == "TRIANGLES" && index_stride && count % 3 == 0) return Decoder{meshopt_decodeIndexBuffer};
  if (mode == "INDICES" && index_stride) return Decoder{meshopt_decodeIndexSequence};
  json.refuse(R"(mode "{}" is not valid with byteStride {} and count {})", mode, stride, count);
}

void undo_meshopt_filter(Json json, void* data, std::size_t count, std::size_t stride) {
  const std::string_view filter = json.text_or("NONE");
  const bool four_components = stride == 4 || stride == 8;
  if (filter == "NONE") return;
  if (filter == "OCTAHEDRAL" && four_components) return meshopt_decodeFilterOct(data, count, stride);
  if (filter == "COLOR" && four_components) return meshopt_decodeFilterColor(data, count, stride);
  if (filter == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat(data, count, stride);
  if (filter == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp(data, count, stride);
  json.refuse(R"("{}" is not a valid filter with byteStride {})", filter, stride);
}

Blob decompress(Json json, const Blob& compressed, const Allowance& allowance) {
  const std::uint64_t count = json["count"].integer();
  const std::uint64_t stride = json["byteStride"].integer();
  if (stride == 0 || stride > 256) json["byteStride"].refuse("must be from 1 to 256");
  const auto decode = meshopt_decoder(json, count, stride);
  if (count == 0) return {};
  allowance.spend(count * stride, json["count"]);
  std::vector<std::byte> data(count * stride);
  if (decode(data.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
             compressed.size())) {
    json.refuse("the compressed data is corrupt or truncated");
  }
  undo_meshopt_filter(json["filter"], data.data(), count, stride);
  return Blob(std::move(data));
}

}  // namespace

void Allowance::spend(std::uint64_t bytes, Json where) const {
  const std::uint64_t limit = limits::decoded_bytes_base + input_ * limits::decoded_bytes_per_input_byte;
  if (spent_.fetch_add(bytes) + bytes <= limit) return;
  where.refuse("the decoded data would pass the limit of {} MiB for a model of {} bytes", limit >> 20, input_);
}

void decode_each(std::size_t count, const std::function<void(std::size_t)>& decode) {
  parallel_ranges(count, count / 128 + 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) decode(index);
  });
}

std::vector<BufferView> read_buffer_views(Json root, const std::optional<Blob>& glb_chunk, Files& files,
                                          Allowance& allowance) {
  std::vector<std::optional<Blob>> buffers;
  for (const Json json : root["buffers"].items()) {
    buffers.push_back(read_buffer(json, buffers.empty() ? glb_chunk : std::nullopt, files));
  }
  allowance.add_input(files.bytes_read());

  std::vector<BufferView> views;
  std::vector<std::pair<Json, std::size_t>> compressed;
  for (const Json json : root["bufferViews"].items()) {
    const Json meshopt = meshopt_extension(json);
    if (meshopt) compressed.emplace_back(meshopt, views.size());
    const std::uint64_t stride = json["byteStride"].integer_or(0);
    if (stride > 256) json["byteStride"].refuse("{} is too large: glTF allows 252", stride);
    views.push_back({.bytes = read_range(meshopt ? meshopt : json, buffers), .stride = stride});
  }
  decode_each(compressed.size(), [&](std::size_t job) {
    const auto& [json, view] = compressed[job];
    views[view].bytes = decompress(json, views[view].bytes, allowance);
  });
  return views;
}

}  // namespace tripod::scene::gltf
