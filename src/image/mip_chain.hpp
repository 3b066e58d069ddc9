#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// A chain is its RGBA8 levels end to end, each row-major. Level n is max(1, width >> n) by max(1, height >> n).
namespace tripod::image {

std::uint32_t mip_count(std::uint32_t width, std::uint32_t height);
std::size_t mip_chain_texels(std::uint32_t width, std::uint32_t height);

/// Fills in every level after the first, each the area average of the one before.
/// With `srgb`, colour is averaged in linear light. Alpha is always linear, and does not weight colour.
void build_mips(std::span<std::uint32_t> texels, std::uint32_t width, std::uint32_t height, bool srgb);

}  // namespace tripod::image
