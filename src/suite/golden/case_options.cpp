#include "suite/golden/case_options.hpp"

#include <algorithm>
#include <ranges>

#include "base/file.hpp"
#include "base/format.hpp"
#include "host/options.hpp"
#include "host/values.hpp"

namespace tripod::suite {
namespace {

namespace fs = std::filesystem;

/// The suite decides what is written, and where.
bool is_for_cases(const OptionInfo& info) {
  constexpr std::array outputs_allowed{"size", "pass", "allow-empty"};
  if (info.group == "Output") return std::ranges::contains(outputs_allowed, info.name);
  constexpr std::array withheld{"trace", "record", "device", "backend"};
  return info.group != "Library" && !std::ranges::contains(withheld, info.name);
}

/// In "FILE|studio|none" or "LEGS|FILE", only a file has an extension, and a decimal point starts none.
bool is_path(const OptionInfo& info, const std::string& text) {
  const std::string extension = lower_extension(text);
  const bool has_extension = extension.size() > 1 && extension[1] >= 'a' && extension[1] <= 'z';
  return info.value == "FOLDER" || (info.value.contains("FILE") && has_extension);
}

KeptPass parse_pass(std::string_view text) {
  const std::string extension = lower_extension(text);
  if (extension == ".png" || extension == ".exr" || extension == ".npy")
    return {std::string(text.substr(0, text.size() - extension.size())), extension};
  if (extension == ".jpg" || extension == ".jpeg" || extension == ".webp")
    fail("a golden is a .png, .exr or .npy file");
  // A picture of these does not tell which node, or how far.
  const bool needs_values = text == "id" || text == "material_id" || text == "depth";
  return {std::string(text), needs_values ? ".exr" : ".png"};
}

std::vector<KeptPass> parse_passes(std::string_view text) {
  std::vector<KeptPass> passes;
  for (const std::string_view part : host::split(text, ',')) {
    const KeptPass pass = parse_pass(part);
    if (std::ranges::contains(passes, pass.name, &KeptPass::name)) fail("\"{}\" is listed twice", pass.name);
    passes.push_back(pass);
  }
  return passes;
}

void add_option(Case& test, const host::Option& option, const Field& value, const fs::path& folder) {
  std::string text = value.typed(option.info.name == "size" ? 'x' : ',');
  if (is_path(option.info, text)) text = read_path(value, folder);
  host::Settings scratch;
  with_context(value.place(), [&] { option.apply(scratch, text); });
  test.options.emplace_back(option.info.name, std::move(text));
}

bool can_stand_together(const Options& options) {
  try {
    host::resolve_settings({.options = options});
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::span<const std::string_view> case_option_names() {
  static const auto names = request_options() | std::views::filter(is_for_cases) |
                            std::views::transform(&OptionInfo::name) | std::ranges::to<std::vector>();
  return names;
}

std::vector<std::string> stray_variables() {
  constexpr std::array of_the_machine{"device", "workers", "timeout", "validate"};
  std::vector<std::string> stray;
  for (const OptionInfo& info : request_options()) {
    std::string variable = formatted("TRIPOD_{}", info.name);
    for (char& c : variable) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
    const char* text = std::getenv(variable.c_str());
    if (text && *text && !std::ranges::contains(of_the_machine, info.name)) stray.push_back(std::move(variable));
  }
  return stray;
}

fs::path read_path(const Field& value, const fs::path& folder) {
  std::string text = value.text();
  std::ranges::replace(text, '\\', '/');
  return folder / text;
}

void set_option(Case& test, std::string_view name, const Field& value, const fs::path& folder) {
  if (name == "pass") {
    test.passes = value.parsed(parse_passes);
    return;
  }
  const bool sets_frames = name == "frames" || name == "strip";
  std::erase_if(test.options, [&](const auto& option) {
    return option.first == name || (sets_frames && (option.first == "frames" || option.first == "strip"));
  });
  if (value.json().is_null()) return;
  const auto found =
      std::ranges::find(host::options(), name, [](const host::Option& known) { return known.info.name; });
  if (found == host::options().end()) value.refuse(formatted("there is no option \"{}\"", name));
  const host::Option& option = *found;
  if (!option.info.repeats) return add_option(test, option, value, folder);
  for (const Field& item : value.items()) add_option(test, option, item, folder);
}

void drop_overruled(Options& options, const Options& inherited) {
  if (can_stand_together(options)) return;
  const Options all = options;
  std::erase_if(options, [&](const auto& old) {
    const auto overrules = [&](const auto& other) {
      return !std::ranges::contains(inherited, other) && !can_stand_together({old, other});
    };
    return std::ranges::contains(inherited, old) && std::ranges::any_of(all, overrules);
  });
}

}  // namespace tripod::suite
