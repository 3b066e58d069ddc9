#include "suite/golden/golden_files.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/hash.hpp"
#include "image/files.hpp"

namespace tripod::suite {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_part = 100;

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

bool is_windows_device(const std::string& name) {
  const std::string word = lower_case(name.substr(0, name.find('.')));
  const bool is_port =
      word.size() == 4 && (word.starts_with("com") || word.starts_with("lpt")) && std::isdigit(word[3]);
  return is_port || word == "con" || word == "prn" || word == "aux" || word == "nul";
}

std::string marked(const std::string& safe, std::string_view original) {
  return formatted("{}~{:.10}", safe, hash_of(original).hex());
}

/// A slash becomes a plus. A name that loses anything else is marked with its hash.
std::string safe_name(std::string_view name, std::string_view punctuation) {
  std::string safe;
  bool lossy = name.size() > longest_part;
  for (const char c : name.substr(0, longest_part)) {
    const bool is_plain = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    const bool is_kept = is_plain || (!safe.empty() && punctuation.contains(c));
    safe += is_kept ? c : c == '/' ? '+' : '_';
    lossy |= !is_kept && c != '/';
  }
  if (is_windows_device(safe)) return marked("_" + safe, name);
  return lossy ? marked(safe, name) : safe;
}

}  // namespace

void assign_file_stems(std::span<Case> cases) {
  std::set<std::string> taken;
  for (Case& test : cases) {
    test.file_stem = safe_name(test.name, "-=,.");
    while (!taken.insert(lower_case(test.file_stem)).second) test.file_stem = marked(test.file_stem, test.name);
  }
}

std::string golden_name(const Case& test, const KeptPass& pass, std::uint32_t frame) {
  return formatted("{}.{}{}{}", test.file_stem, safe_name(pass.name, "-"), test.strip ? formatted("@{:04}", frame) : "",
                   pass.extension);
}

std::vector<fs::path> find_orphans(const Suite& suite) {
  if (std::error_code absent; !fs::is_directory(suite.goldens, absent)) return {};
  std::set<fs::path> unused = image::list_images(suite.goldens);
  for (const Case& test : suite.cases) {
    if (!test.criteria.mask.empty()) unused.erase(fs::proximate(test.criteria.mask, suite.goldens));
    if (!test.has_goldens) continue;
    const host::Strip strip = test.strip.value_or(host::Strip{});
    for (std::uint32_t i = 0; i < strip.count() && !unused.empty(); ++i) {
      for (const KeptPass& pass : test.passes) unused.erase(golden_name(test, pass, strip.first + i * strip.stride));
    }
  }
  std::vector<fs::path> orphans;
  orphans.reserve(unused.size());
  for (const fs::path& name : unused) orphans.push_back(suite.goldens / name);
  return orphans;
}

}  // namespace tripod::suite
