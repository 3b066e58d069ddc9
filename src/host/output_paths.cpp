#include "host/output_paths.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"

namespace tripod::host {
namespace {

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

/// Puts `-placeholder` before the extension, unless the pattern has it somewhere.
void require(std::string& pattern, const std::string& placeholder) {
  if (!pattern.contains(placeholder)) pattern.insert(pattern.rfind('.'), "-" + placeholder);
}

}  // namespace

void check_not_an_input(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  std::error_code absent;
  const auto is_output = [&](const std::filesystem::path& input) {
    return std::filesystem::equivalent(input, path, absent);
  };
  if (std::filesystem::exists(path, absent) && std::ranges::any_of(inputs, is_output))
    fail("{}: the scene is made from this file, so it will not be overwritten", path.string());
}

OutputPaths::OutputPaths(const Settings& settings, std::vector<std::filesystem::path> inputs)
    : pattern_(settings.output), inputs_(std::move(inputs)), sheet_(settings.sheet) {
  if (sheet_ && (pattern_.contains("{pass}") || pattern_.contains("{frame}") || pattern_.contains("{name}")))
    fail("{}: --sheet writes one file, so leave out {{pass}}, {{frame}} and {{name}}", pattern_);
  if (pattern_.empty() || sheet_) return;
  if (settings.passes.size() > 1 && !pattern_.contains("{pass}")) {
    fail("{}: {} passes would overwrite each other; put {{pass}} in the path, or use --sheet", pattern_,
         settings.passes.size());
  }
  animates_ = settings.strip.count() > 1 && !pattern_.contains("{frame}");
  if (animates_ && lower_extension(pattern_) != ".webp") {
    fail("{}: {} frames would overwrite each other; put {{frame}} in the path, write a .webp animation, or use --sheet",
         pattern_, settings.strip.count());
  }
}

std::filesystem::path OutputPaths::path_of(const Capture& capture) {
  if (pattern_.empty()) return {};
  constexpr std::string_view unnamed = "frame";
  std::string path = pattern_, pass = capture.pass;
  if (!capture.name.empty() && !sheet_) {
    const bool taken = !names_used_.insert(capture.name + '/' + pass).second;
    require(path, "{name}");
    if (taken) require(path, "{frame}");
    // The request's own frames fill {name} with this word.
    if (capture.name == unnamed && pattern_.contains("{name}")) path.insert(path.rfind('.'), "-requested");
  }
  std::ranges::replace(pass, '/', '_');
  replace_all(path, "{frame}", formatted("{:04}", capture.frame));
  replace_all(path, "{name}", capture.name.empty() ? unnamed : capture.name);
  replace_all(path, "{pass}", pass);
  check_not_an_input(path, inputs_);
  return path;
}

}  // namespace tripod::host
