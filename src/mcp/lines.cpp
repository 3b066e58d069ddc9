#include "mcp/lines.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace tripod::mcp {
namespace {

constexpr std::size_t read_size = 1 << 20;

bool should_retry() { return errno == EINTR || errno == EAGAIN; }

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && !should_retry()) return false;
    if (pollfd room{.fd = descriptor, .events = POLLOUT}; count < 0) poll(&room, 1, -1);
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return true;
}

}  // namespace

void LineReader::fill() {
  buffer_.erase(0, std::exchange(start_, 0));
  scanned_ = buffer_.size() > limit_ ? limit_ + 1 : buffer_.size();
  buffer_.resize_and_overwrite(scanned_ + read_size, [&](char* text, std::size_t) {
    const ssize_t count = read(descriptor_, text + scanned_, read_size);
    if (count == 0 || (count < 0 && !should_retry())) descriptor_ = -1;
    return scanned_ + std::max<ssize_t>(count, 0);
  });
}

std::optional<std::string_view> LineReader::next() {
  const std::size_t end = buffer_.find('\n', scanned_);
  if (end == std::string::npos) return std::nullopt;
  const std::string_view line = rest().substr(0, end - start_);
  start_ = scanned_ = end + 1;
  return line;
}

bool write_line(int descriptor, std::initializer_list<std::string_view> parts) {
  return std::ranges::all_of(parts, [&](std::string_view part) { return write_all(descriptor, part); }) &&
         write_all(descriptor, "\n");
}

}  // namespace tripod::mcp
