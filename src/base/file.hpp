#pragma once

#include <filesystem>
#include <initializer_list>

#include "base/blob.hpp"

namespace tripod {

/// A copy of a regular file, safe from later changes to it. Errors name the path.
Blob read_file(const std::filesystem::path& path);

/// Maps a file that is only ever replaced, never rewritten in place. The bytes are page-aligned.
Blob map_file(const std::filesystem::path& path);

/// Writes the parts in order and replaces `path` in one step; on failure an earlier file stays intact.
/// Missing folders are created, and a symbolic link is written through.
void write_file(const std::filesystem::path& path, std::initializer_list<Bytes> parts);
inline void write_file(const std::filesystem::path& path, Bytes bytes) { write_file(path, {bytes}); }

/// Whether `path` is `folder` or lies under it, once links and ".." are resolved.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The extension, with its dot, in lower case.
std::string lower_extension(const std::filesystem::path& path);

}  // namespace tripod
