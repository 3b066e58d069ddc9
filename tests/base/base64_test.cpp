#include "base/base64.hpp"

#include <gtest/gtest.h>

namespace tripod {
namespace {

TEST(Base64, AppendsWithPaddingForEveryRemainder) {
  for (const auto& [plain, coded] : {std::pair("", ""),
                                     {"f", "Zg=="},
                                     {"fo", "Zm8="},
                                     {"foo", "Zm9v"},
                                     {"foob", "Zm9vYg=="},
                                     {"\xfb\xff\xbf\xff", "+/+//w=="}}) {
    std::string text = "data:";
    append_base64(text, bytes_of(plain));
    EXPECT_EQ(text, std::string("data:") + coded);
  }
}

}  // namespace
}  // namespace tripod
