#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// Option values as people type them. Each throws an Error that says what it expected.
namespace tripod::host {

/// The parts between separators, without the spaces around them.
std::vector<std::string_view> split(std::string_view text, char separator);

/// A finite decimal, or a fraction such as 1/60.
double parse_number(std::string_view text);
double parse_positive(std::string_view text);
std::uint32_t parse_count(std::string_view text, std::uint32_t least = 0);
/// Separated by commas, and perhaps in brackets.
std::vector<double> parse_numbers(std::string_view text, std::size_t least, std::size_t most);
glm::dvec3 parse_point(std::string_view text);
glm::ivec2 parse_size(std::string_view text);
bool parse_switch(std::string_view text);
/// #RRGGBB or #RGB, to linear.
glm::vec3 parse_color(std::string_view text);
/// The index of the word, in any letter case.
std::size_t parse_choice(std::string_view text, std::initializer_list<std::string_view> words);

/// The text as one word of a POSIX shell's command, quoted if it must be.
std::string shell_word(const std::string& text);

}  // namespace tripod::host
