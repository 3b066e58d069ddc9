#include "scene/ply/header.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tripod::scene::ply {
namespace {

constexpr std::size_t quoted_length = 40;

template <std::size_t count>
std::size_t index_among(const std::array<std::string_view, count>& names, std::string_view word,
                        std::string_view kind) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) fail("{:?} is not a PLY {}", word.substr(0, quoted_length), kind);
  return found - names.begin();
}

Type type_named(std::string_view word) {
  constexpr auto names =
      std::to_array<std::string_view>({"char", "int8", "uchar", "uint8", "short", "int16", "ushort", "uint16", "int",
                                       "int32", "uint", "uint32", "float", "float32", "double", "float64"});
  return static_cast<Type>(index_among(names, word, "type") / 2);
}

Encoding read_encoding(std::string_view line) {
  constexpr auto names = std::to_array<std::string_view>({"ascii", "binary_little_endian", "binary_big_endian"});
  return static_cast<Encoding>(index_among(names, take_word(line), "format"));
}

Element read_element(std::string_view line) {
  Element element{.name = take_word(line)};
  const std::string_view count = trimmed(line);
  const auto [end, error] = std::from_chars(count.begin(), count.end(), element.count);
  if (error != std::errc() || end != count.end()) fail("expected `element NAME COUNT`");
  return element;
}

Property read_property(std::string_view line) {
  Property property;
  std::string_view word = take_word(line);
  if (word == "list") {
    property.length_type = type_named(take_word(line));
    if (property.length_type >= Type::f32) fail("a list's length must have an integer type");
    word = take_word(line);
  }
  property.type = type_named(word);
  property.name = take_word(line);
  if (property.name.empty()) fail("expected `property TYPE NAME`");
  return property;
}

void read_line(std::string_view line, Header& header, std::optional<Encoding>& encoding) {
  const std::string_view keyword = take_word(line);
  if (keyword == "format") {
    encoding = read_encoding(line);
  } else if (keyword == "element") {
    header.elements.push_back(read_element(line));
  } else if (keyword == "property") {
    if (header.elements.empty()) fail("a property comes before any element");
    header.elements.back().properties.push_back(read_property(line));
  } else if (!keyword.empty() && keyword != "comment" && keyword != "obj_info") {
    fail("expected format, element, property, comment or end_header, got {:?}", keyword.substr(0, quoted_length));
  }
}

void take_signature(std::string_view& file) {
  if (file.empty()) fail("the file is empty");
  if (file.starts_with("version https://git-lfs"))
    fail("this is a Git LFS pointer; fetch the file with `git lfs pull`");
  if (file.starts_with("\x1f\x8b") || file.starts_with("PK")) fail("the file is compressed; unpack it first");
  if (file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff")) fail("the file is UTF-16; save it as UTF-8");
  if (file.starts_with("\xef\xbb\xbf")) file.remove_prefix(3);
  const std::string_view line = take_line(file);
  if (trimmed(line) == "ply") return;
  if (line.starts_with("ply\r")) fail("its lines end in carriage returns alone; save it with LF or CRLF");
  fail("this is not a PLY file: its first line is not `ply`");
}

}  // namespace

std::string_view take_word(std::string_view& text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  const auto* begin = std::ranges::find_if_not(text, is_space);
  const auto* end = std::find_if(begin, text.end(), is_space);
  text = {end, text.end()};
  return {begin, end};
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

std::optional<std::size_t> Element::find(std::string_view property) const {
  const auto found = std::ranges::find(properties, property, &Property::name);
  if (found == properties.end() || found->length_type) return std::nullopt;
  return found - properties.begin();
}

const Element* Header::find(std::string_view element) const {
  const auto found = std::ranges::find(elements, element, &Element::name);
  return found == elements.end() ? nullptr : &*found;
}

Header read_header(std::string_view file) {
  take_signature(file);
  Header header{.lines = 1};
  std::optional<Encoding> encoding;
  for (;;) {
    const std::string_view line = take_line(file);
    ++header.lines;
    if (trimmed(line) == "end_header") break;
    if (file.empty()) fail("the file is cut short: its header has no end_header");
    with_context(formatted("line {}", header.lines), [&] { read_line(line, header, encoding); });
  }
  if (!encoding) fail("the header has no format line");
  header.encoding = *encoding;
  header.body = file;
  return header;
}

}  // namespace tripod::scene::ply
