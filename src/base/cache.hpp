#pragma once

#include <filesystem>
#include <functional>

#include "base/blob.hpp"
#include "base/hash.hpp"

namespace tripod {

/// Derived data on disk, keyed by the content it came from. It only ever saves time: an entry that is corrupt, or that
/// cannot be read or written, is made again. Any number of threads and processes may share one folder.
class Cache {
 public:
  /// An empty path gives a cache that keeps nothing.
  Cache(std::filesystem::path folder, std::uint64_t byte_limit) : folder_(std::move(folder)), limit_(byte_limit) {}

  /// TRIPOD_CACHE_DIR, else tripod/ in the user's cache folder; at most TRIPOD_CACHE_MB (2048; 0 turns it off).
  static const Cache& shared();

  /// `key` must cover everything that `make` depends on, its own revision included. A hit on disk is page-aligned.
  Blob get(const Hash& key, const std::function<Blob()>& make) const;

  /// All the entries as one table, which a program can be built with.
  std::vector<std::byte> pack() const;
  /// From now on every cache answers from this table first. It is aligned to 16 bytes and lasts as long as the process.
  static void build_in(const std::byte* table);

  const std::filesystem::path& folder() const { return folder_; }

 private:
  void trim() const;

  std::filesystem::path folder_;
  std::uint64_t limit_;
};

}  // namespace tripod
