#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// The constants of UASTC, from the Khronos Data Format Specification.
namespace tripod::image::ktx2::uastc {

/// The subset of each texel of a block, in raster order.
using Pattern = std::string_view;

// clang-format off
inline constexpr auto one_subset = std::to_array<Pattern>({"0000000000000000"});

inline constexpr auto two_subsets = std::to_array<Pattern>({
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"});

inline constexpr auto two_subsets_of_mode_7 = std::to_array<Pattern>({
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000"});

inline constexpr auto three_subsets = std::to_array<Pattern>({
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000", "1120112011201120",
    "0112011201120112", "0211021102110211", "2000200021112111", "2012201220122012", "1111000022221111",
    "0022001100110022"});
// clang-format on

/// How endpoint values are quantised: some low bits, under a digit of base 3 or 5 (or 1, for none).
struct Range {
  unsigned bits, base = 1;
  unsigned digit_step = 0;      ///< C of ASTC's colour unquantisation.
  std::string_view bit_layout;  ///< Its B, from the highest bit, where 'b' is bit 1 of the value.
};

inline constexpr Range range_12{2, 3, 93, "b000b0bb0"};
inline constexpr Range range_16{4};
inline constexpr Range range_32{5};
inline constexpr Range range_40{3, 5, 26, "cb0000cbc"};
inline constexpr Range range_48{4, 3, 22, "dcb000dcb"};
inline constexpr Range range_160{5, 5, 6, "edcb0000e"};
inline constexpr Range range_192{6, 3, 5, "fedcb000f"};
inline constexpr Range range_256{8};

struct Mode {
  unsigned code, code_bits;
  unsigned hint_bits;   ///< They help transcoding to other block formats, and are skipped.
  unsigned components;  ///< 2 is luminance and alpha. 0 is the mode of one solid colour.
  unsigned subsets, planes, weight_bits;
  Range range;
  std::span<const Pattern> patterns = one_subset;
};

// clang-format off
inline constexpr auto modes = std::to_array<Mode>({
    // code   hints components subsets planes weights
    {0x01, 4,   15,     3,        1,      1,     4,    range_192},
    {0x35, 6,   15,     3,        1,      1,     2,    range_256},
    {0x1D, 5,   15,     3,        2,      1,     3,    range_16, two_subsets},
    {0x03, 5,   15,     3,        3,      1,     2,    range_12, three_subsets},
    {0x13, 5,   15,     3,        2,      1,     2,    range_40, two_subsets},
    {0x0B, 5,   15,     3,        1,      1,     3,    range_256},
    {0x1B, 5,   15,     3,        1,      2,     2,    range_160},
    {0x07, 5,   15,     3,        2,      1,     2,    range_40, two_subsets_of_mode_7},
    {0x17, 5,    0,     0,        1,      1,     0,    range_256},
    {0x0F, 5,   23,     4,        2,      1,     2,    range_16, two_subsets},
    {0x02, 3,   17,     4,        1,      1,     4,    range_48},
    {0x00, 2,   17,     4,        1,      2,     2,    range_48},
    {0x06, 3,   17,     4,        1,      1,     3,    range_192},
    {0x1F, 5,   23,     4,        1,      2,     1,    range_256},
    {0x0D, 5,   23,     4,        1,      1,     2,    range_256},
    {0x05, 7,   23,     2,        1,      1,     4,    range_256},
    {0x15, 6,   23,     2,        2,      1,     2,    range_256, two_subsets},
    {0x25, 6,   23,     2,        1,      2,     2,    range_256},
    {0x09, 4,   15,     3,        1,      1,     5,    range_32}});
// clang-format on

}  // namespace tripod::image::ktx2::uastc
