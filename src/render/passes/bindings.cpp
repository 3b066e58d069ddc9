#include "render/passes/bindings.hpp"

#include <algorithm>
#include <cctype>

#include "base/format.hpp"
#include "render/kernel/source.hpp"

namespace tripod::render {

void Bindings::add(std::string_view type, const std::string& name, const std::string& arguments) {
  // This runs for every slot of every pass of every frame, and appending is several times quicker than formatting.
  declarations_.append(type).append(" ").append(name).append(";\n");
  assignments_.append("  ").append(name).append(" = ").append(type).append("(").append(arguments).append(");\n");
}

void Bindings::add_image(std::string_view type, const std::string& name, const glsl::Image& image) {
  add(type, name, "tripod_slot(" + std::to_string(images.size()) + ", " + std::to_string(image.format) + ")");
  images.push_back(image);
}

void Bindings::add_value(const std::string& name, const std::vector<float>& value) {
  static const std::map<std::size_t, std::string_view> types{{1, "float"}, {2, "vec2"}, {3, "vec3"},
                                                             {4, "vec4"},  {9, "mat3"}, {16, "mat4"}};
  std::string arguments;
  for (const float number : value) {
    arguments.append(arguments.empty() ? "tripod_value(" : ", tripod_value(").append(std::to_string(values.size())) +=
        ')';
    values.push_back(number);
  }
  add(types.at(value.size()), name, arguments);
}

std::string Bindings::code_with(const graph::Program& program) const {
  return "#line 1 \"slots\"\n" + declarations_ + "void tripod_bind() {\n" + assignments_ + "}\n" + located(program);
}

std::string located(const graph::Program& program) {
  std::string file = program.file;
  std::ranges::replace_if(file, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  return formatted("#line {} \"{}\"\n", program.line, file) + program.source + '\n';
}

bool mentions(const graph::Program& program, std::string_view name) {
  const std::string_view text = program.source;
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1))
    if (!in_word(at - 1) && !in_word(at + name.size())) return true;
  return false;
}

SurfaceUse surface_use(const graph::Program& material) {
  // Those that add_material() leaves as they are.
  static const std::set<std::string_view> geometry{
      "position",     "from_eye", "view",   "uv",    "uv1",  "color",    "barycentric", "edge_distance",
      "front_facing", "depth",    "motion", "pixel", "node", "material", "triangle"};
  static const std::set<std::string_view> fields = fields_of("shade/surface.glsl", "Surface");
  if (material.source.contains("##")) return SurfaceUse::material;  // A macro can spell any name.
  SurfaceUse use = SurfaceUse::nothing;
  for (const std::string_view word : words_of(material.source)) {
    if (fields.contains(word))
      use = std::max(use, geometry.contains(word) ? SurfaceUse::geometry : SurfaceUse::material);
  }
  return use;
}

}  // namespace tripod::render
