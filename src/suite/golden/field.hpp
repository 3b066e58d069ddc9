#pragma once

#include "base/error.hpp"
#include "host/json.hpp"

namespace tripod::suite {

/// JSON with comments. A key that is given twice is refused.
host::Json parse_suite_text(std::string_view text);

/// A value of a suite file, which knows its place there. It borrows the JSON.
class Field {
 public:
  explicit Field(const host::Json& json, std::string place = {}) : json_(&json), place_(std::move(place)) {}

  const host::Json& json() const { return *json_; }
  const std::string& place() const { return place_; }
  [[noreturn]] void refuse(std::string_view message) const;

  /// Not empty, and without control characters.
  std::string text() const;
  bool flag() const;
  double fraction() const;
  /// As it would be typed after an option: a text, a number, a switch, or a list of them joined by `separator`.
  std::string typed(char separator = ',') const;

  /// A list's items, of which there must be some. Anything else is a list of one.
  std::vector<Field> items() const;
  std::vector<std::pair<std::string, Field>> members() const;
  std::optional<Field> find(const std::string& key) const;
  /// Refuses an object with any other key, and suggests the nearest.
  void allow_only(std::span<const std::string_view> keys, std::string_view what = "key") const;

  template <class Parse>
  auto parsed(Parse parse) const {
    return with_context(place_, [&, text = typed()] { return parse(text); });
  }

 private:
  [[noreturn]] void expected(std::string_view what) const;
  Field member(const std::string& key, const host::Json& value) const;

  const host::Json* json_;
  std::string place_;
};

}  // namespace tripod::suite
