#include "scene/choose.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"

namespace tripod::scene {
namespace {

std::string list_of(std::span<const std::string> names) {
  constexpr std::size_t most_listed = 50;
  std::string list;
  for (std::size_t index = 0; index < std::min(names.size(), most_listed); ++index) {
    list += (index == 0 ? "" : ", ") + std::to_string(index);
    if (!names[index].empty()) list += " \"" + names[index] + '"';
  }
  if (names.size() > most_listed) list += " and " + std::to_string(names.size() - most_listed) + " more";
  return names.empty() ? "none" : list;
}

}  // namespace

int choose(std::string_view kind, std::span<const std::string> names, std::string_view choice) {
  if (const auto named = std::ranges::find(names, choice); named != names.end()) {
    return static_cast<int>(named - names.begin());
  }
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(choice.data(), choice.data() + choice.size(), index);
  if (error == std::errc() && end == choice.data() + choice.size() && index < names.size())
    return static_cast<int>(index);
  fail(R"(there is no {} "{}"; the file has {})", kind, choice, list_of(names));
}

}  // namespace tripod::scene
