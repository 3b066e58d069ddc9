#include "host/assertion.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "host/values.hpp"

namespace tripod::host {

bool Assertion::holds(std::uint64_t value) const {
  const auto number = static_cast<double>(value);
  if (relation == "!=") return number != bound;
  return relation.contains(number < bound ? '<' : number > bound ? '>' : '=');
}

std::string Assertion::text() const { return formatted("{}{}{}", counter, relation, bound); }

Assertion parse_assertion(std::string_view text) {
  constexpr std::string_view signs = "<>=!";
  const std::size_t begin = text.find_first_of(signs), end = text.find_first_not_of(signs, begin);
  if (end == std::string_view::npos || trimmed(text.substr(0, begin)).empty())
    fail("expected a counter, a comparison and a number, in quotes: 'nan_pixels<=0'");
  const std::string_view relation = text.substr(begin, end - begin);
  parse_choice(relation, {"<=", "<", ">=", ">", "==", "=", "!="});
  return {std::string(trimmed(text.substr(0, begin))), std::string(relation), parse_number(text.substr(end))};
}

}  // namespace tripod::host
