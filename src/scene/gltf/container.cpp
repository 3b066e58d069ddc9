#include "scene/gltf/container.hpp"

#include <cstring>

#include "base/error.hpp"

namespace tripod::scene::gltf {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t header_size = 12;
constexpr std::size_t chunk_header_size = 8;

std::uint32_t word_at(const Blob& file, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, file.data() + offset, sizeof word);
  return word;
}

// Drops a byte-order mark, and the zeros that some exporters pad with in place of spaces.
std::string_view trim_json(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text.substr(0, text.find_last_not_of('\0') + 1);
}

Container open_glb(const Blob& file) {
  if (file.size() < header_size + chunk_header_size) fail("truncated: the file ends inside the GLB header");
  if (word_at(file, 4) != 2) fail("GLB version {} is not supported; convert the file to glTF 2.0", word_at(file, 4));
  const std::size_t length = word_at(file, 8);
  if (length > file.size()) fail("truncated: the header gives {} bytes, but the file has {}", length, file.size());

  Container container;
  for (std::size_t offset = header_size; offset + chunk_header_size <= length;) {
    const std::size_t start = offset + chunk_header_size;
    const std::size_t size = word_at(file, offset);
    if (size > length - start) fail("truncated: the chunk at byte {} runs past the end of the file", offset);
    const std::string_view type = text_of(file).substr(offset + 4, 4);
    if (type == "JSON" && offset == header_size) container.json = trim_json(text_of(file).substr(start, size));
    if (type == "BIN\0"sv && !container.binary) container.binary = file.slice(start, size);
    offset = start + size;
  }
  if (container.json.empty()) fail("the first GLB chunk must hold the JSON");
  return container;
}

}  // namespace

Container open_container(const Blob& file) {
  const std::string_view text = text_of(file);
  if (text.starts_with("glTF")) return open_glb(file);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.starts_with("{\0"sv)) {
    fail("the text is UTF-16; save it as UTF-8");
  }
  if (text.starts_with("version https://git-lfs")) fail("this is a Git LFS pointer, not the model; run `git lfs pull`");
  const std::string_view json = trim_json(text);
  const std::size_t first = json.find_first_not_of(" \t\r\n");
  if (first == json.npos) fail("the file is empty");
  if (json[first] != '{') fail("not a glTF file: it starts with neither a JSON object nor a GLB header");
  return {.json = json};
}

}  // namespace tripod::scene::gltf
