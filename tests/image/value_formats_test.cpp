#include <cmath>

#include "base/blob.hpp"
#include "pictures.hpp"

namespace tripod::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                     const std::string& fortran_order = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran_order + ", 'shape': " + shape + "}";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

template <class T>
std::vector<T> decoded(const std::string& file) {
  return samples_of<T>(decode_image(bytes_of(file)));
}

TEST(Npy, OneChannelIsATwoDimensionalArray) {
  const auto file = encode_image(noise({3, 2, 1, SampleType::f32}), ImageFormat::npy);
  EXPECT_THAT(text_of(file), HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }"));
  EXPECT_EQ(file.size(), 128 + 24);
}

TEST(Npy, ReadsOtherTypesAndOrders) {
  EXPECT_THAT(decoded<std::uint8_t>(npy_file("|u1", "(2, 3)", "\1\2\3\4\5\6", "True")), ElementsAre(1, 3, 5, 2, 4, 6));
  EXPECT_THAT(decoded<std::uint8_t>(npy_file("|b1", "(1, 2)", "\1\0"s)), ElementsAre(255, 0));
  EXPECT_THAT(decoded<std::uint16_t>(npy_file(">u2", "(1L, 1L)", "\1\2")), ElementsAre(258));
  EXPECT_THAT(decoded<std::uint32_t>(npy_file("<i8", "(1, 1)", "\7\1\0\0\0\0\0\0"s)), ElementsAre(263));
  EXPECT_THAT(decoded<float>(npy_file("<f8", "(1, 1, 1)", "\0\0\0\0\0\0\xF8\x3F"s)), ElementsAre(1.5));
  EXPECT_THAT(decoded<float>(npy_file("<f2", "(1, 3)", "\0\xBE\0\x7C\1\0"s)), ElementsAre(-1.5, INFINITY, 0x1p-24));
}

TEST(Npy, RefusesWhatIsNotAnImage) {
  const auto error = [](auto... parts) { return decode_error(bytes_of(npy_file(parts...))); };
  EXPECT_THAT(error("|u1", "(4,)", "abcd"), HasSubstr("\"(4,)\" is not an image"));
  EXPECT_THAT(error("|u1", "(1, 1, 5)", "abcde"), HasSubstr("is not an image"));
  EXPECT_THAT(error("|O", "(1, 1)", "a"), HasSubstr("\"|O\" is not supported"));
  EXPECT_THAT(error("|i1", "(1, 1)", "\xFF"), HasSubstr("integers outside"));
  EXPECT_THAT(error("<f4", "(16000, 16000, 4)", "abcd"), HasSubstr("4 of 4096000000 bytes"));
}

TEST(Exr, ASizeThatLiesIsRefused) {
  std::string file(text_of(encode_image(noise({4, 4, 3, SampleType::f32}), ImageFormat::exr)));
  const std::string attribute = "dataWindow\0box2i\0"s;
  file[file.find(attribute) + attribute.size() + 13] = 0x70;  // The second byte of the greatest x.
  EXPECT_THAT(decode_error(bytes_of(file)), HasSubstr("truncated or corrupt"));
}

std::string hdr_file(const std::string& size_line, const std::string& data) {
  return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + size_line + "\n" + data;
}

/// Flat pixels whose red values are the given ones: an exponent of 136 scales by 1.
std::string reds(std::initializer_list<char> values) {
  std::string data;
  for (const char value : values) data += value + "\0\0\x88"s;
  return data;
}

std::vector<float> decoded_reds(const std::string& file) {
  const std::vector<float> rgb = decoded<float>(file);
  std::vector<float> red;
  for (std::size_t i = 0; i < rgb.size(); i += 3) red.push_back(rgb[i]);
  return red;
}

TEST(Hdr, AllEightOrientationsGiveTheSamePicture) {
  const std::pair<std::string, std::string> cases[] = {
      {"-Y 2 +X 3", reds({1, 2, 3, 4, 5, 6})}, {"-Y 2 -X 3", reds({3, 2, 1, 6, 5, 4})},
      {"+Y 2 +X 3", reds({4, 5, 6, 1, 2, 3})}, {"+Y 2 -X 3", reds({6, 5, 4, 3, 2, 1})},
      {"+X 3 -Y 2", reds({1, 4, 2, 5, 3, 6})}, {"+X 3 +Y 2", reds({4, 1, 5, 2, 6, 3})},
      {"-X 3 -Y 2", reds({3, 6, 2, 5, 1, 4})}, {"-X 3 +Y 2", reds({6, 3, 5, 2, 4, 1})}};
  for (const auto& [size_line, data] : cases) {
    EXPECT_THAT(decoded_reds(hdr_file(size_line, data)), ElementsAre(1, 2, 3, 4, 5, 6)) << size_line;
  }
}

TEST(Hdr, ReadsBothRunLengthEncodings) {
  const std::string planar = "\2\2\0\x08\x02\x10\x20\x86\x30\x88\0\x88\0\x87\x84\x01\0"s;
  EXPECT_THAT(decoded_reds(hdr_file("-Y 1 +X 8", planar)), ElementsAre(1, 2, 3, 3, 3, 3, 3, 0));
  EXPECT_THAT(decoded_reds(hdr_file("-Y 1 +X 4", reds({7}) + "\1\1\1\2" + reds({9}))), ElementsAre(7, 7, 7, 9));
}

TEST(Hdr, ReadsHeadersAsProgramsWriteThem) {
  for (const std::string header : {"#?RGBE\r\n# note\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 1\r\n",
                                   "#?RADIANCE\nGAMMA=1\nEXPOSURE= 1.0\n\n\n-Y  1\t+X  1 \n"}) {
    EXPECT_THAT(decoded_reds(header + reds({10})), ElementsAre(10));
  }
}

TEST(Hdr, RefusesDamageAndLies) {
  const auto error = [](const std::string& file) { return decode_error(bytes_of(file)); };
  EXPECT_THAT(error(hdr_file("-Y 16000 +X 16000", reds({1}))), HasSubstr("truncated"));
  EXPECT_THAT(error(hdr_file("-Y 1 +X 99999", "")), HasSubstr("past the limit"));
  EXPECT_THAT(error(hdr_file("-Y 1 +X 8", "\2\2\0\x08\xFF\1"s)), HasSubstr("a run does not fit"));
  EXPECT_THAT(error(hdr_file("-Y 1 +Y 1", "")), HasSubstr("one axis twice"));
  EXPECT_THAT(error("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), HasSubstr("save it as RGBE"));
}

}  // namespace
}  // namespace tripod::test
