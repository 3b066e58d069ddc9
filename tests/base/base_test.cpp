#include <cmath>
#include <fstream>
#include <random>

#include "base/cache.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "support.hpp"

namespace tripod {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

TEST(PortableMath, AgreesWithTheCLibrary) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> any(-30, 30);
  for (int i = 0; i < 2000; ++i) {
    const double x = any(random), y = any(random);
    EXPECT_NEAR(portable::sin(x), std::sin(x), 1e-14);
    EXPECT_NEAR(portable::cos(x), std::cos(x), 1e-14);
    EXPECT_NEAR(portable::atan2(y, x), std::atan2(y, x), 1e-14);
    EXPECT_NEAR(portable::acos(x / 30), std::acos(x / 30), 1e-14);
    EXPECT_NEAR(portable::exp2(x) / std::exp2(x), 1, 1e-14);
    EXPECT_NEAR(portable::log2(std::abs(x)), std::log2(std::abs(x)), 1e-14);
  }
}

TEST(Files, AFailedWriteNamesThePathAndLeavesNothingBehind) {
  const test::TempDir dir;
  fs::create_directory(dir / "taken");
  EXPECT_THAT(test::error_from([&] { write_file(dir / "taken", bytes_of("x")); }), HasSubstr("taken: cannot write"));
  EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 1);
}

TEST(Files, ALinkOutOfAFolderIsNotInsideIt) {
  const test::TempDir dir;
  write_file(dir / "model/inside", bytes_of("x"));
  write_file(dir / "model2/outside", bytes_of("x"));
  fs::create_symlink(dir / "model2/outside", dir / "model/link");
  EXPECT_TRUE(is_inside(dir / "model/inside", dir / "model/"));
  EXPECT_FALSE(is_inside(dir / "model/link", dir / "model"));
  EXPECT_FALSE(is_inside(dir / "model/../model2/outside", dir / "model"));
}

TEST(Cache, ACorruptEntryIsMadeAgain) {
  const test::TempDir dir;
  const Cache cache(dir.path(), 1 << 20);
  int made = 0;
  const auto fetch = [&] {
    return std::string(text_of(cache.get(hash_of("key"), [&] { return ++made, Blob(std::vector<char>(5, 'a')); })));
  };
  fetch();
  EXPECT_EQ(fetch(), "aaaaa");
  EXPECT_EQ(made, 1);
  std::fstream(fs::directory_iterator(dir / "entries")->path()) << 'b';
  EXPECT_EQ(fetch(), "aaaaa");
  EXPECT_EQ(made, 2);
}

TEST(Cache, IsClosedToOtherUsers) {
  const test::TempDir dir;
  Cache(dir.path(), 1 << 20).get(hash_of("key"), [] { return Blob(std::vector<char>(5)); });
  EXPECT_EQ(fs::status(dir / "entries").permissions(), fs::perms::owner_all);
}

TEST(Cache, StaysUnderItsLimit) {
  const test::TempDir dir;
  const Cache cache(dir.path(), 10'000);
  for (int i = 0; i < 50; ++i) cache.get(hash_of(std::to_string(i)), [] { return Blob(std::vector<char>(1000)); });
  std::uintmax_t total = 0;
  for (const auto& entry : fs::directory_iterator(dir / "entries")) total += entry.file_size();
  EXPECT_GT(total, 0);
  EXPECT_LE(total, 10'000);
}

TEST(Parallel, TheLowestFailingIndexIsReported) {
  const auto odd_ones_fail = [](std::size_t i) {
    if (i % 2 == 1) fail("item {}", i);
  };
  EXPECT_EQ(test::error_from([&] { parallel_for(100, odd_ones_fail); }), "item 1");
}

}  // namespace
}  // namespace tripod
