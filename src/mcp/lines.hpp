#pragma once

#include <initializer_list>
#include <optional>
#include <string>

// Messages on a pipe or a socket, one a line.
namespace tripod::mcp {

class LineReader {
 public:
  /// A line of more than `limit` bytes is cut short, but is still longer than that.
  explicit LineReader(int descriptor, std::size_t limit = std::string::npos) : descriptor_(descriptor), limit_(limit) {}

  /// Negative once the input has ended, which is how poll() wants it.
  int descriptor() const { return descriptor_; }
  bool ended() const { return descriptor_ < 0; }

  /// Reads what has arrived, or waits for something. Take every line before calling it again.
  void fill();
  /// Without its line feed, and valid until the next fill().
  std::optional<std::string_view> next();
  /// What follows the last whole line.
  std::string_view rest() const { return std::string_view(buffer_).substr(start_); }

 private:
  int descriptor_;
  std::size_t limit_;
  std::string buffer_;
  std::size_t start_ = 0;    ///< Of the next line.
  std::size_t scanned_ = 0;  ///< There is no line feed from `start_` up to here.
};

/// Writes the parts and a line feed. False if nobody is reading any more.
bool write_line(int descriptor, std::initializer_list<std::string_view> parts);

}  // namespace tripod::mcp
