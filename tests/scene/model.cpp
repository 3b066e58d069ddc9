#include "scene/model.hpp"

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "tripod/image.hpp"

namespace tripod::test {

using nlohmann::json;

struct Model::Document {
  json root = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "data.bin"}]})");

  int append(const char* pointer, json entry) {
    json& list = root[json::json_pointer(pointer)];
    list.push_back(std::move(entry));
    return static_cast<int>(list.size()) - 1;
  }
};

Model::Model() : document_(std::make_shared<Document>()) { accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

Model& Model::set(const std::string& pointer, const std::string& text) {
  const std::string full = pointer.starts_with('@') ? "/meshes/0/primitives/0" + pointer.substr(1) : pointer;
  document_->root[json::json_pointer(full)] = json::parse(text);
  return *this;
}

int Model::view(Bytes bytes) {
  const std::size_t offset = buffer_.size();
  buffer_.append(text_of(bytes)).append(-bytes.size() % 4, '\0');
  set("/buffers/0/byteLength", static_cast<int>(buffer_.size()));
  return document_->append("/bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
}

int Model::add_accessor(const std::string& type, int component, std::size_t numbers, int view, bool normalized) {
  const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  return document_->append("/accessors", {{"bufferView", view},
                                          {"type", type},
                                          {"componentType", component},
                                          {"count", numbers / width},
                                          {"normalized", normalized}});
}

Model& Model::texture(const std::string& uri) {
  set("@/attributes/TEXCOORD_0", accessor("VEC2", {0, 1, 1, 1, 0, 0})).set("@/material", 0);
  set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", 0).set("/textures/0/source", 0);
  return set("/images/0/uri", json(uri).dump());
}

Model& Model::channel(const std::string& target, const std::vector<float>& times, const std::vector<float>& values,
                      const std::string& interpolation) {
  const int input = accessor("SCALAR", times);
  const int output = accessor("SCALAR", values);
  const int sampler = document_->append("/animations/0/samplers",
                                        {{"input", input}, {"output", output}, {"interpolation", interpolation}});
  json where{{"node", 0}, {"path", target}};
  if (target.starts_with('/'))
    where = {{"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", target}}}}}};
  document_->append("/animations/0/channels", {{"sampler", sampler}, {"target", where}});
  return *this;
}

std::string Model::text() const { return document_->root.dump(1); }

std::string Model::glb() const {
  const auto word = [](std::uint32_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
  json root = document_->root;
  root["buffers"][0].erase("uri");
  std::string content = root.dump();
  content.append(-content.size() % 4, ' ');
  const std::string chunks =
      word(content.size()) + "JSON" + content + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  return "glTF" + word(2) + word(chunks.size() + 12) + chunks;
}

std::filesystem::path Model::write(const std::filesystem::path& name, std::string_view content) const {
  write_file(folder() / name, bytes_of(content));
  return folder() / name;
}

scene::Scene Model::load(const scene::LoadOptions& options) const {
  write("data.bin", buffer_);
  return scene::load_gltf(write("model.gltf", text()), options);
}

std::string Model::error(const scene::LoadOptions& options) const {
  return error_from([&] { load(options); });
}

std::string Model::error_of(std::string_view content) const {
  write("data.bin", buffer_);
  return error_from([&] { scene::load_gltf(write("model.gltf", content)); });
}

std::string png(std::uint32_t width) {
  const std::vector<std::byte> pixels(width * 4);
  return std::string(text_of(encode_image({.shape = {.width = width, .height = 1}, .data = pixels}, ImageFormat::png)));
}

}  // namespace tripod::test
