#include "suite/golden/field.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "script/suggest.hpp"

namespace tripod::suite {

using host::Json;

Json parse_suite_text(std::string_view text) {
  if (text.contains('\0')) fail("not UTF-8 text: save it as UTF-8");
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (std::cmp_greater(depth, limits::json_depth)) fail("nested more than {} deep", limits::json_depth);
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key && !open_objects.back().insert(parsed).second)
      fail("the key {} is given twice in one object", host::dump(parsed));
    return true;
  };
  try {
    return Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    const bool after_comma = message.contains("unexpected ']'") || message.contains("unexpected '}'");
    fail("{}{}", message.substr(message.find("] ") + 2), after_comma ? " (is there a comma after the last item?)" : "");
  }
}

void Field::refuse(std::string_view message) const { fail("{}{}{}", place_, place_.empty() ? "" : ": ", message); }

void Field::expected(std::string_view what) const {
  refuse(formatted("expected {}, not {:.60}", what, host::dump(*json_)));
}

std::string Field::text() const {
  const std::string text = json_->is_string() ? json_->get<std::string>() : "";
  if (text.empty() || std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) expected("a line of text");
  return text;
}

bool Field::flag() const {
  if (!json_->is_boolean()) expected("true or false");
  return json_->get<bool>();
}

double Field::fraction() const {
  if (!json_->is_number() || *json_ < 0 || *json_ > 1) expected("a number from 0 to 1");
  return json_->get<double>();
}

std::string Field::typed(char separator) const {
  std::string joined;
  for (const Field& item : items()) {
    if (!joined.empty()) joined += separator;
    const Json& json = item.json();
    const bool is_row = json.is_array() && std::ranges::all_of(json, &Json::is_number);
    joined += is_row ? item.typed(separator) : json.is_number() || json.is_boolean() ? json.dump() : item.text();
  }
  return joined;
}

std::vector<Field> Field::items() const {
  if (!json_->is_array()) return {*this};
  if (json_->empty()) refuse("the list is empty");
  std::vector<Field> items;
  for (const Json& item : *json_) items.emplace_back(item, formatted("{}[{}]", place_, items.size()));
  return items;
}

Field Field::member(const std::string& key, const Json& value) const {
  return Field(value, place_.empty() ? key : formatted("{}.{}", place_, key));
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  if (!json_->is_object()) expected("an object");
  std::vector<std::pair<std::string, Field>> members;
  for (const auto& [key, value] : json_->items()) members.emplace_back(key, member(key, value));
  return members;
}

std::optional<Field> Field::find(const std::string& key) const {
  return json_->contains(key) ? std::optional(member(key, json_->at(key))) : std::nullopt;
}

void Field::allow_only(std::span<const std::string_view> keys, std::string_view what) const {
  for (const auto& [key, value] : members()) {
    if (!std::ranges::contains(keys, key)) refuse(script::unknown_name(what, key, keys));
  }
}

}  // namespace tripod::suite
