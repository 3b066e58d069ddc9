#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "tripod/error.hpp"

/// Declares `name` as the folder of public test files, or skips the test when there is none.
#define TRIPOD_REQUIRE_ASSETS(name)                                                        \
  if (!std::getenv("TRIPOD_TEST_ASSETS")) GTEST_SKIP() << "TRIPOD_TEST_ASSETS is not set"; \
  const std::filesystem::path name = std::getenv("TRIPOD_TEST_ASSETS")

namespace tripod::test {

/// A new, empty folder, removed with its contents at the end of the scope.
class TempDir {
 public:
  TempDir() {
    std::string pattern = std::filesystem::temp_directory_path() / "tripod-test-XXXXXX";
    path_ = mkdtemp(pattern.data());
  }
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_from(Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace tripod::test
