#include "base/cache.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstring>
#include <optional>
#include <ranges>
#include <set>

#include "base/confinement.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "tripod/version.hpp"

namespace tripod {
namespace {

namespace fs = std::filesystem;

// An entry is its payload followed by this digest, which ties the payload to its key.
Hash seal(const Hash& key, Bytes payload) { return key.then(payload); }

/// In a table, each entry's payload follows one of these, padded to its alignment. A size of 0 ends the table.
struct alignas(16) Heading {
  Hash name;  ///< Of the entry's file name.
  std::uint64_t size = 0;
  std::uint64_t padding = 0;

  std::size_t stride() const { return sizeof(Heading) + (size + 15) / 16 * 16; }
};

std::atomic<const std::byte*> built_in;

std::optional<Blob> find_built_in(const std::string& file_name) {
  const Hash name = hash_of(file_name);
  for (const std::byte* at = built_in; at;) {
    const auto& heading = *reinterpret_cast<const Heading*>(at);
    if (heading.size == 0) break;
    if (heading.name == name) return Blob(nullptr, {at + sizeof heading, heading.size});
    at += heading.stride();
  }
  return std::nullopt;
}

fs::path default_folder() {
  const auto variable = [](const char* name) { return fs::path(std::getenv(name) ? std::getenv(name) : ""); };
  if (fs::path chosen = variable("TRIPOD_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const fs::path base = variable("XDG_CACHE_HOME"); !base.empty()) return base / "tripod";
  if (const fs::path home = variable("HOME"); !home.empty()) return home / ".cache/tripod";
  return {};
}

std::uint64_t default_limit() {
  std::uint32_t megabytes = 2048;
  if (const char* text = std::getenv("TRIPOD_CACHE_MB")) {
    const auto [end, error] = std::from_chars(text, text + std::strlen(text), megabytes);
    if (error != std::errc{} || *end != '\0') fail("TRIPOD_CACHE_MB: \"{}\" is not a whole number of megabytes", text);
  }
  return std::uint64_t{megabytes} << 20;
}

}  // namespace

const Cache& Cache::shared() {
  // Absolute, so that it stays where it is if the process changes its folder. An empty path stays empty.
  std::error_code ignored;
  static const Cache cache(default_limit() > 0 ? fs::absolute(default_folder(), ignored) : fs::path(), default_limit());
  return cache;
}

Blob Cache::get(const Hash& key, const std::function<Blob()>& make) const {
  const std::string file_name = key.then(version()).hex() + ".tripod-cache";
  if (std::optional<Blob> found = find_built_in(file_name)) return *std::move(found);
  if (folder_.empty()) return make();
  const fs::path path = folder_ / "entries" / file_name;
  std::error_code ignored;
  try {
    const OwnFiles exempt;
    if (const Blob entry = fs::exists(path, ignored) ? map_file(path) : Blob(); entry.size() >= sizeof(Hash)) {
      Blob payload = entry.slice(0, entry.size() - sizeof(Hash));
      const Hash expected = seal(key, payload);
      if (std::memcmp(&expected, entry.data() + payload.size(), sizeof(Hash)) == 0) {
        fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
        return payload;
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an unreadable entry is a miss.
  }

  Blob payload = make();
  try {
    if (payload.size() <= limit_ / 4) {
      // Entries are copies of the user's textures, which may be private.
      if (fs::create_directories(path.parent_path(), ignored))
        fs::permissions(path.parent_path(), fs::perms::owner_all, ignored);
      const OwnFiles exempt;
      const Hash digest = seal(key, payload);
      write_file(path, {payload, std::as_bytes(std::span(&digest, 1))});
      trim();
      // The file's pages are in memory too, so the made ones can go back and serve the next job.
      if (const Blob entry = map_file(path); entry.size() > payload.size()) return entry.slice(0, payload.size());
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a full or read-only cache only costs time.
  }
  return payload;
}

std::vector<std::byte> Cache::pack() const {
  std::vector<std::byte> table;
  const auto append = [&](const Heading& heading, Bytes payload) {
    const std::size_t end = table.size() + heading.stride();
    table.append_range(std::as_bytes(std::span(&heading, 1)));
    table.append_range(payload);
    table.resize(end);
  };
  for (const fs::path& path : std::set<fs::path>(std::from_range, fs::directory_iterator(folder_ / "entries"))) {
    const Blob entry = read_file(path);
    const std::size_t size = entry.size() - sizeof(Hash);
    append({hash_of(path.filename().string()), size}, entry.slice(0, size));
  }
  append({}, {});
  return table;
}

void Cache::build_in(const std::byte* table) { built_in = table; }

// Removes the least recently used entries, and drafts that a killed process left behind.
void Cache::trim() const {
  struct Entry {
    fs::file_time_type used;
    std::uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::uint64_t total = 0;
  std::error_code error, gone;
  for (fs::directory_iterator it(folder_ / "entries", error), end; !error && it != end; it.increment(error)) {
    if (it->path().extension() != ".tripod-cache" && !it->path().filename().string().starts_with(".tripod-")) continue;
    Entry entry{it->last_write_time(gone), it->file_size(gone), it->path()};
    if (gone) continue;
    total += entry.size;
    entries.push_back(std::move(entry));
  }
  if (total <= limit_) return;
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total <= limit_ / 4 * 3) break;
    fs::remove(entry.path, gone);
    total -= entry.size;
  }
}

}  // namespace tripod
