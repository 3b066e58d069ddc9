#include "base/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "base/confinement.hpp"
#include "base/error.hpp"

namespace tripod {
namespace {

namespace fs = std::filesystem;

class Descriptor {
 public:
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }
  operator int() const { return fd_; }

 private:
  int fd_;
};

[[noreturn]] void fail_errno(const fs::path& path, std::string_view action) {
  const std::string cause = std::strerror(errno);
  fail("{}: cannot {}: {}", path.string(), action, cause);
}

// Non-blocking, so that a named pipe is refused instead of waited for.
Descriptor open_to_read(const fs::path& path) {
  check_reachable(path);
  return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

std::size_t regular_size(const Descriptor& file, const fs::path& path) {
  struct stat status{};
  if (file < 0 || fstat(file, &status) != 0) fail_errno(path, "read");
  if (!S_ISREG(status.st_mode)) fail("{}: cannot read: not a regular file", path.string());
  return status.st_size;
}

void write_parts(const Descriptor& file, std::initializer_list<Bytes> parts, const fs::path& path) {
  if (file < 0) fail_errno(path, "write");
  for (Bytes rest : parts) {
    while (!rest.empty()) {
      const ssize_t written = write(file, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) fail_errno(path, "write");
      rest = rest.subspan(std::max<ssize_t>(written, 0));
    }
  }
}

/// Absolute, with no link or ".."; empty if that cannot be found out.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  // One round stops following links at a missing folder, which a later ".." may cancel: missing/../link/file.
  const fs::path once = fs::weakly_canonical(fs::current_path() / path, error);
  return error ? fs::path() : fs::weakly_canonical(once, error);
}

}  // namespace

Blob read_file(const fs::path& path) {
  const Descriptor file = open_to_read(path);
  const Pages pages(regular_size(file, path));
  for (std::span<std::byte> rest = pages.bytes(); !rest.empty();) {
    const ssize_t count = read(file, rest.data(), rest.size());
    if (count == 0) fail("{}: the file shrank while it was being read", path.string());
    if (count < 0 && errno != EINTR) fail_errno(path, "read");
    rest = rest.subspan(std::max<ssize_t>(count, 0));
  }
  return pages.blob();
}

Blob map_file(const fs::path& path) {
  const Descriptor file = open_to_read(path);
  const std::size_t size = regular_size(file, path);
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
  if (memory == MAP_FAILED) fail_errno(path, "read");
  return {std::shared_ptr<void>(memory, [size](void* start) { munmap(start, size); }),
          {static_cast<const std::byte*>(memory), size}};
}

void write_file(const fs::path& path, std::initializer_list<Bytes> parts) {
  check_reachable(path);
  std::error_code error;
  // Renaming over a device or a pipe would destroy it.
  if (fs::is_other(fs::status(path, error))) return write_parts(Descriptor(open(path.c_str(), O_WRONLY)), parts, path);

  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) fail("{}: cannot write: {}", path.string(), error.message());

  std::random_device random;
  const fs::path draft = target.parent_path() / formatted(".tripod-{:08x}{:08x}.tmp", random(), random());
  try {
    write_parts(Descriptor(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)), parts, path);
    if (const auto old = fs::status(target, error); fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    if (rename(draft.c_str(), target.c_str()) != 0) fail_errno(path, "write");
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path outer = resolved(folder), relative = resolved(path).lexically_relative(outer);
  return !outer.empty() && !relative.empty() && *relative.begin() != "..";
}

std::string lower_extension(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace tripod
