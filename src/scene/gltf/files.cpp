#include "scene/gltf/files.hpp"

#include <algorithm>
#include <clocale>
#include <cwctype>

#include "base/confinement.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "scene/gltf/uri.hpp"

namespace tripod::scene::gltf {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// What the URI may mean: as the standard has it, as a path typed in unescaped, and without a query or fragment.
std::array<std::string, 3> spellings(std::string_view uri) {
  std::array names{percent_decode(uri), std::string(uri), percent_decode(uri.substr(0, uri.find_first_of("?#")))};
  for (std::string& name : names) std::ranges::replace(name, '\\', '/');
  return names;
}

std::u32string in_lower_case(const fs::path& name) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  try {
    std::u32string letters = name.u32string();
    for (char32_t& letter : letters) letter = unicode ? towlower_l(letter, unicode) : std::towlower(letter);
    return letters;
  } catch (const fs::filesystem_error&) {  // The name is not UTF-8.
    return {name.native().begin(), name.native().end()};
  }
}

std::vector<fs::path> entries_named_like(const fs::path& folder, const fs::path& name) {
  const std::u32string wanted = in_lower_case(name);
  std::vector<fs::path> matches;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
    if (in_lower_case(entry->path().filename()) == wanted) matches.push_back(entry->path());
  }
  std::ranges::sort(matches);
  return matches;
}

std::optional<fs::path> match_ignoring_case(fs::path path, const fs::path& name, Json uri) {
  for (const fs::path& part : name) {
    if (is_present(path / part)) {
      path /= part;
      continue;
    }
    const std::vector<fs::path> matches = entries_named_like(path, part);
    if (matches.empty()) return std::nullopt;
    if (matches.size() > 1) {
      uri.refuse(R"("{}" could be "{}" or "{}"; give it in the exact letter case)", uri.text(),
                 matches[0].filename().string(), matches[1].filename().string());
    }
    path = matches[0];
  }
  return path;
}

// Runs `action`, and puts the path of `uri` before any Error. The path is only worked out then.
template <class Action>
auto at_path_of(Json uri, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    uri.refuse("{}", error.what());
  }
}

}  // namespace

Files::Files(const fs::path& model, fs::path asset_root, Notes& notes)
    : folder_(model.has_parent_path() ? model.parent_path() : "."), asset_root_(std::move(asset_root)), notes_(notes) {}

bool Files::is_allowed(const fs::path& path) const {
  return is_inside(path, folder_) || (!asset_root_.empty() && is_inside(path, asset_root_));
}

std::optional<fs::path> Files::locate(Json uri) {
  const auto confined = [&](const fs::path& path) {
    if (path.native().contains('\0')) uri.refuse("a file name cannot hold a zero byte");
    if (!is_allowed(path)) {
      uri.refuse(R"("{}" leads outside the model's folder{})", uri.text(),
                 asset_root_.empty() ? " (--asset-root DIR allows files under DIR)" : " and the --asset-root");
    }
    at_path_of(uri, [&] { check_reachable(path); });
    return path;
  };
  const auto names = spellings(uri.text());
  for (const std::string& name : names) {
    if (is_present(confined(folder_ / name))) return folder_ / name;
  }
  for (const std::string& name : names) {
    const std::optional<fs::path> match = match_ignoring_case(folder_, name, uri);
    if (!match) continue;
    fs::path path = confined(*match);
    notes_.add({"letter_case_matches", uri,
                formatted(R"("{}" differs in letter case from the file that was read, "{}")", uri.text(),
                          path.lexically_relative(folder_).string())});
    return path;
  }
  return std::nullopt;
}

std::optional<Blob> Files::read(Json uri) {
  constexpr std::size_t longest_path = 4096;
  const std::string_view text = uri.text();
  const std::string scheme = scheme_of(text);
  if (scheme == "data") return at_path_of(uri, [&] { return decode_data_uri(text); });
  if (text.empty() || text.size() > longest_path) uri.refuse("must name a file, in 1 to {} bytes", longest_path);
  if (!scheme.empty() || text.starts_with("//")) {
    uri.refuse(R"("{}" is not a relative path, and the network is never read; put the file beside the model)", text);
  }
  const std::optional<fs::path> path = locate(uri);
  if (!path) return std::nullopt;
  std::error_code ignored;
  const auto [entry, is_new] = read_.try_emplace(fs::canonical(*path, ignored));
  if (is_new) entry->second = at_path_of(uri, [&] { return read_file(*path); });
  return entry->second;
}

std::string Files::not_found(Json uri) const {
  return formatted(R"("{}" not found in {})", uri.text(), (folder_ / "").string());
}

std::vector<fs::path> Files::paths_read() const {
  std::vector<fs::path> paths;
  paths.reserve(read_.size());
  for (const auto& [path, bytes] : read_) paths.push_back(path);
  return paths;
}

std::uint64_t Files::bytes_read() const {
  std::uint64_t total = 0;
  for (const auto& [path, bytes] : read_) total += bytes.size();
  return total;
}

}  // namespace tripod::scene::gltf
