#pragma once

#include <cstdint>

// Input past these is refused before memory is spent on it. docs/limits.md lists them for users.
namespace tripod::limits {

inline constexpr std::uint32_t image_side = 32768;
inline constexpr std::uint64_t image_pixels = std::uint64_t{16384} * 16384;
/// Compressed PNG text past this many bytes is left out of the metadata.
inline constexpr std::uint64_t image_packed_text = 16 << 20;
inline constexpr int jpeg_scans = 500;

inline constexpr std::uint32_t json_depth = 256;
inline constexpr std::uint32_t nodes = 16'000'000;
inline constexpr std::uint32_t primitive_vertices = 200'000'000;
inline constexpr std::uint64_t drawn_primitives = 64'000'000;
inline constexpr std::uint64_t drawn_triangles = 2'000'000'000;
/// Sets of UVs, and of joints and weights, in one primitive.
inline constexpr std::uint32_t attribute_sets = 32;
/// A model may decode to this much, plus so many bytes for each byte of its files.
inline constexpr std::uint64_t decoded_bytes_base = 256 << 20;
inline constexpr std::uint64_t decoded_bytes_per_input_byte = 1024;

/// Lua instructions in one call of a script: its load, or one hook in one frame.
inline constexpr std::uint64_t script_instructions = 500'000'000;
/// What Lua holds, with the nodes, meshes and programs that scripts make.
inline constexpr std::uint64_t script_bytes = 1 << 30;
/// Of each: passes in a frame, targets, views, counters, features, and capture requests in a frame.
inline constexpr std::uint32_t script_declarations = 1024;
inline constexpr int shape_segments = 1024;

}  // namespace tripod::limits
