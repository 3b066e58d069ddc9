#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tripod::scene::ply {

enum class Encoding { ascii, little_endian, big_endian };
enum class Type { i8, u8, i16, u16, i32, u32, f32, f64 };

constexpr std::size_t size_of(Type type) {
  return type == Type::f64 ? 8 : type >= Type::i32 ? 4 : type >= Type::i16 ? 2 : 1;
}

struct Property {
  std::string_view name;
  Type type = Type::f32;
  std::optional<Type> length_type;  ///< Set for a list.
};

struct Element {
  std::string_view name;
  std::uint64_t count = 0;
  std::vector<Property> properties;

  std::optional<std::size_t> find(std::string_view property) const;
};

/// Its text points into the file.
struct Header {
  Encoding encoding = Encoding::ascii;
  std::vector<Element> elements;
  std::string_view body;
  std::size_t lines = 0;

  const Element* find(std::string_view element) const;
};

Header read_header(std::string_view file);

/// Takes the next run of characters other than white space off the front of `text`; empty if there is none.
std::string_view take_word(std::string_view& text);
/// Takes a line, and its line feed if it has one.
std::string_view take_line(std::string_view& text);

}  // namespace tripod::scene::ply
