#include "scene/gltf/json.hpp"

#include <simdjson.h>

#include <bit>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace tripod::scene::gltf {
namespace {

namespace dom = simdjson::dom;

// Elements compare in document order, so the target lies in the last child that does not start after it.
dom::element step_towards(dom::element target, dom::element parent, std::string& path) {
  dom::element child;
  if (parent.is_array()) {
    std::size_t passed = 0;
    for (const dom::element item : dom::array(parent)) {
      if (target < item) break;
      child = item;
      ++passed;
    }
    path += '[' + std::to_string(passed - 1) + ']';
    return child;
  }
  std::string_view key;
  for (const auto member : dom::object(parent)) {
    if (target < member.value) break;
    child = member.value;
    key = member.key;
  }
  path.append(path.empty() ? "" : ".").append(key);
  return child;
}

}  // namespace

struct JsonDocument::Parsed {
  dom::document document;
  Json::Handle root{};
};

JsonDocument::JsonDocument(std::string_view text) : parsed_(std::make_shared<Parsed>()) {
  dom::parser parser;
  dom::element root;
  parser.number_as_string(true);  // JavaScript writes 1e20 as an integer, too long for 64 bits.
  simdjson::error_code error = parser.allocate(text.size(), limits::json_depth + 1);
  if (!error) error = parser.parse_into_document(parsed_->document, text.data(), text.size()).get(root);
  if (error) {
    const std::string fault = find_json_fault(text);
    fail("{}", fault.empty() ? simdjson::error_message(error) : fault);
  }
  parsed_->root = std::bit_cast<Json::Handle>(root);
}

Json JsonDocument::root() const { return {&parsed_->root, parsed_->root}; }

template <class T>
T Json::get(std::string_view expected) const {
  if (!*this) refuse("is missing");
  T value{};
  if (std::bit_cast<dom::element>(value_).get(value)) refuse("must be {}", expected);
  return value;
}

Json Json::operator[](std::string_view key) const {
  if (!*this) return *this;
  dom::element member;
  if (get<dom::object>("an object").at_key(key).get(member) || member.is_null()) return {root_, value_, key};
  return {root_, std::bit_cast<Handle>(member)};
}

Json Json::find(std::string_view keys) const {
  const std::size_t slash = keys.find('/');
  return slash == keys.npos ? (*this)[keys] : (*this)[keys.substr(0, slash)].find(keys.substr(slash + 1));
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (!*this) return items;
  const auto array = get<dom::array>("an array");
  items.reserve(array.size());
  for (const dom::element item : array) items.push_back({root_, std::bit_cast<Handle>(item)});
  return items;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> members;
  if (!*this) return members;
  const auto object = get<dom::object>("an object");
  for (const auto member : object) {
    if (!member.value.is_null()) members.emplace_back(member.key, Json(root_, std::bit_cast<Handle>(member.value)));
  }
  return members;
}

double Json::number() const {
  constexpr double largest = std::numeric_limits<float>::max();
  const auto element = std::bit_cast<dom::element>(value_);
  const double value = *this && element.is_bigint()
                           ? std::strtod(std::string(element.get_bigint().value()).c_str(), nullptr)
                           : get<double>("a finite number");
  // The largest float, written to eight digits, reads as slightly more.
  if (std::abs(value) > largest * 1.000001) refuse("{} is too large for a 32-bit float", value);
  return std::clamp(value, -largest, largest);
}

std::uint64_t Json::integer() const {
  const auto value = get<double>("a whole number");
  if (value < 0 || value != std::floor(value)) refuse("must be a whole number, 0 or more, and is {}", value);
  if (value > 0x1p48) refuse("{} is too large", value);  // So that a count times a stride cannot overflow.
  return static_cast<std::uint64_t>(value);
}

std::string_view Json::text() const { return get<std::string_view>("a string"); }

bool Json::boolean_or(bool fallback) const { return *this ? get<bool>("true or false") : fallback; }

int Json::index(std::size_t count, std::string_view list) const {
  const std::uint64_t value = integer();
  if (value >= count) refuse("index {} is out of range: the number of {} is {}", value, list, count);
  return static_cast<int>(value);
}

template <class Real>
void Json::read(std::span<Real> values) const {
  if (!*this) return;
  if (values.size() == 1) {
    values[0] = static_cast<Real>(number());
    return;
  }
  const auto array = get<dom::array>("an array of numbers");
  if (array.size() != values.size()) refuse("must have {} numbers, and has {}", values.size(), array.size());
  auto value = values.begin();
  for (const dom::element item : array) *value++ = static_cast<Real>(Json(root_, std::bit_cast<Handle>(item)).number());
}
template void Json::read(std::span<float>) const;
template void Json::read(std::span<double>) const;

std::string Json::path() const {
  std::string path;
  if (!root_) return path;
  const auto target = std::bit_cast<dom::element>(value_);
  for (auto at = std::bit_cast<dom::element>(*root_); at < target;) at = step_towards(target, at, path);
  if (!*this) path.append(path.empty() ? "" : ".").append(missing_);
  return path.empty() ? "the top level" : path;
}

void Json::throw_at_path(std::string_view format, std::format_args args) const {
  fail("{}: {}", path(), std::vformat(format, args));
}

}  // namespace tripod::scene::gltf
