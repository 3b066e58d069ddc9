#include "render/kernel/source.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tripod {
std::optional<std::string_view> shader_text(std::string_view path);
}

namespace tripod::render {
namespace {

constexpr std::string_view header = R"(#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_GOOGLE_cpp_style_line_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
)";

/// What docs/lua.md promises to users' shaders, and `main`.
const std::set<std::string_view> public_names = words_of(
    "Indirect RayHit trace_ray trace_blocked trace_direct_light trace_revision "
    "main Surface frame fragment compute sampler2D image2D texture textureLod texelFetch textureSize imageLoad "
    "imageStore imageSize count id_color linear_to_srgb srgb_to_linear discard discard_fragment output1 output2 "
    "output3 environment_radiance environment_irradiance specular_albedo sun_visibility shadow_lookup");

bool is_word(unsigned char c) { return std::isalnum(c) || c == '_'; }

auto lines_of(std::string_view text) {
  return text | std::views::split('\n') | std::views::transform([](auto line) { return std::string_view(line); });
}

void append_file(std::string& out, std::string_view file, std::set<std::string_view>& seen) {
  if (!seen.insert(file).second) return;
  const std::string_view include = "#include \"";
  out += formatted("#line 1 \"{}\"\n", file);
  for (const auto [number, line] : std::views::enumerate(lines_of(shader_text(file).value()))) {
    if (line.starts_with(include)) {
      append_file(out, line.substr(include.size(), line.size() - include.size() - 1), seen);
      out += formatted("#line {} \"{}\"\n", number + 2, file);
    } else {
      if (line != "#pragma once") out += line;
      out += '\n';
    }
  }
}

/// The name that a line declares at file scope, if it does.
std::string_view declared_name(std::string_view line) {
  if (line.starts_with("#define ")) {
    line.remove_prefix(8);
  } else if (line.starts_with("POINTER(") || line.starts_with("CONST_POINTER(")) {
    line.remove_prefix(line.find('(') + 1);
  } else if (!line.empty() && is_word(line[0]) && !line.starts_with("using ")) {
    line = line.substr(0, line.find_first_of("(=;[{"));
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    line = line.contains(' ') ? line.substr(line.rfind(' ') + 1) : "";
  } else {
    return {};
  }
  return {line.begin(), std::ranges::find_if_not(line, is_word)};
}

/// GLSL has no namespaces. Macros rename the kernel's own names, and all macros end with the kernel, so that a user's
/// `PI` or `saturate` clashes with nothing.
std::string with_names_hidden(const std::string& kernel) {
  static const auto surface_fields = fields_of("shade/surface.glsl", "Surface");
  static const auto frame_fields = fields_of("passes/pass.h", "FrameInfo");
  std::map<std::string_view, bool> is_macro;
  for (const std::string_view line : lines_of(kernel)) is_macro[declared_name(line)] |= line.starts_with('#');
  std::string before, after;
  for (const auto& [name, macro] : is_macro) {
    if (name.empty() || name.starts_with("tripod_") || public_names.contains(name)) continue;
    if (surface_fields.contains(name) || frame_fields.contains(name)) continue;
    if (!macro) before += formatted("#define {0} tripod_own_{0}\n", name);
    after += formatted("#undef {}\n", name);
  }
  return before + kernel + after;
}

}  // namespace

std::set<std::string_view> words_of(std::string_view text) {
  std::set<std::string_view> words;
  for (const auto run : text | std::views::chunk_by([](char a, char b) { return is_word(a) == is_word(b); }))
    if (is_word(run.front())) words.emplace(run);
  return words;
}

std::set<std::string_view> fields_of(const std::string& file, std::string_view type) {
  std::string_view text = shader_text("render/" + file).value();
  text = text.substr(text.find(formatted("struct {} {{", type)));
  std::set<std::string_view> fields;
  for (const std::string_view line : lines_of(text.substr(0, text.find('}'))))
    if (line.contains(';')) fields.insert(declared_name(trimmed(line)));
  return fields;
}

std::string assemble(const KernelSource& source) {
  std::string text;
  for (const auto& [name, value] : source.defines) text += formatted("#define {} {}\n", name, value);
  std::set<std::string_view> seen;
  const std::string file = "render/" + source.file;
  append_file(text, file, seen);
  return std::string(header) + (source.user_code.empty() ? text : with_names_hidden(text) + source.user_code);
}

}  // namespace tripod::render
