#include "host/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"

namespace tripod::host {
namespace {

template <class T, class... Base>
bool parse_whole(std::string_view text, T& value, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc{} && end == text.end();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.push_back(trimmed(std::string_view(part)));
  return parts;
}

double parse_number(std::string_view text) {
  std::vector<std::string_view> parts = split(text, '/');
  if (!parts.empty() && parts[0].starts_with('+')) parts[0].remove_prefix(1);
  double value = 0, divisor = 1;
  const bool parsed =
      (parts.size() == 1 || (parts.size() == 2 && parse_whole(parts[1], divisor))) && parse_whole(parts[0], value);
  if (!parsed || !(std::abs(value / divisor) < 1e18)) fail("\"{}\" is not a finite number", text);
  return value / divisor;
}

double parse_positive(std::string_view text) {
  const double value = parse_number(text);
  if (value <= 0) fail("it must be more than 0");
  return value;
}

std::uint32_t parse_count(std::string_view text, std::uint32_t least) {
  std::int32_t value = 0;
  if (!parse_whole(trimmed(text), value) || std::cmp_less(value, least))
    fail("\"{}\" is not a whole number from {} up", text, least);
  return value;
}

std::vector<double> parse_numbers(std::string_view text, std::size_t least, std::size_t most) {
  text = trimmed(text);
  if ((text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']')))
    text = text.substr(1, text.size() - 2);
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() < least || parts.size() > most) {
    fail("expected {} numbers separated by commas",
         least == most ? std::to_string(least) : formatted("{} to {}", least, most));
  }
  return parts | std::views::transform(parse_number) | std::ranges::to<std::vector>();
}

glm::dvec3 parse_point(std::string_view text) {
  const std::vector<double> numbers = parse_numbers(text, 3, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

glm::ivec2 parse_size(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, text.contains('X') ? 'X' : 'x');
  if (parts.size() != 2) fail("expected WIDTHxHEIGHT, such as 1600x900");
  const std::uint32_t width = parse_count(parts[0], 1), height = parse_count(parts[1], 1);
  if (std::max(width, height) > limits::image_side || std::uint64_t{width} * height > limits::image_pixels) {
    fail("the limit is {} a side and {} pixels in all", limits::image_side, limits::image_pixels);
  }
  return {width, height};
}

bool parse_switch(std::string_view text) {
  return parse_choice(text, {"false", "true", "0", "1", "off", "on", "no", "yes"}) % 2 == 1;
}

glm::vec3 parse_color(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  std::uint32_t bits = 0;
  if ((digits.size() != 6 && digits.size() != 3) || !parse_whole(digits, bits, 16))
    fail("expected transparent, env or #RRGGBB");
  const std::size_t width = digits.size() / 3 * 4;
  const std::uint32_t full = (1U << width) - 1;
  const auto channel = [&](int i) {
    return portable::srgb_to_linear((bits >> width * i & full) / static_cast<double>(full));
  };
  return {channel(2), channel(1), channel(0)};
}

std::size_t parse_choice(std::string_view text, std::initializer_list<std::string_view> words) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  std::string known;
  for (const auto [index, word] : std::views::enumerate(words)) {
    if (std::ranges::equal(trimmed(text), word, {}, lower, lower)) return index;
    known += formatted("{}{}", known.empty() ? "" : ", ", word);
  }
  fail("expected one of {}", known);
}

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) || std::string_view("_-+=.,/:").contains(c); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

}  // namespace tripod::host
