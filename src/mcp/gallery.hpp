#pragma once

#include <set>

#include "base/blob.hpp"
#include "tripod/image.hpp"

namespace tripod::mcp {

/// The pictures that go inline with a call's result. Those past the limits are only counted.
class Gallery {
 public:
  /// As a PNG.
  void show(const Image& image);
  /// Only a PNG, JPEG or WebP file is shown, and only once.
  void show_file(const std::filesystem::path& path);

  /// Appends the JSON of a content block for each, with a comma before it.
  void append_to(std::string& text) const;

 private:
  struct Picture {
    std::string_view media_type;
    Blob bytes;
  };

  void add(std::string_view media_type, Blob bytes);

  std::vector<Picture> pictures_;
  std::set<std::filesystem::path> files_;
  std::size_t bytes_ = 0;
  std::size_t left_out_ = 0;  ///< Always the last ones, so that the others keep the report's order.
};

}  // namespace tripod::mcp
