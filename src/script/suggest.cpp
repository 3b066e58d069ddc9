#include "script/suggest.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include "base/format.hpp"

namespace tripod::script {
namespace {

constexpr std::size_t longest_name = 80;

/// So that snake_case and camelCase spellings are the same word.
std::string folded(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name)
    if (std::isalnum(c)) letters += static_cast<char>(std::tolower(c));
  return letters;
}

/// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older;
  std::vector<std::size_t> above(b.size() + 1);
  std::ranges::iota(above, 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::vector<std::size_t> row{i + 1};
    for (std::size_t j = 0; j < b.size(); ++j) {
      row.push_back(std::min({row[j] + 1, above[j + 1] + 1, above[j] + (a[i] != b[j])}));
      if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j]) row.back() = std::min(row.back(), older[j - 1] + 1);
    }
    older = std::move(above);
    above = std::move(row);
  }
  return above.back();
}

std::string_view nearest(std::string_view name, std::span<const std::string_view> known) {
  const std::string typed = folded(name);
  std::string_view best;
  std::size_t least = std::string::npos;
  for (const std::string_view candidate : known) {
    const std::string meant = folded(candidate);
    const std::size_t distance = edit_distance(typed, meant);
    const bool close = distance * 5 <= std::max(typed.size(), meant.size()) * 2;
    if (distance < least && (close || (typed.size() >= 4 && meant.contains(typed)))) {
      best = candidate;
      least = distance;
    }
  }
  return best;
}

}  // namespace

std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> known) {
  name = name.substr(0, longest_name);
  std::string message = formatted("unknown {} \"{}\"", what, name);
  if (const auto meant = nearest(name, known); !meant.empty()) message += formatted(": did you mean \"{}\"?", meant);
  if (known.empty()) return message + " (there are none)";
  for (const std::string_view& each : known)
    message += formatted("{}{}", &each == known.data() ? " (known: " : ", ", each);
  return message + ")";
}

}  // namespace tripod::script
