#include "scene/gltf/uri.hpp"

#include <array>
#include <charconv>

#include "base/error.hpp"

namespace tripod::scene::gltf {
namespace {

constexpr std::uint8_t not_a_digit = 64;

// Both alphabets of RFC 4648.
constexpr auto base64_digits = [] {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> digits{};
  digits.fill(not_a_digit);
  for (std::size_t value = 0; value < alphabet.size(); ++value) digits[alphabet[value]] = value;
  digits['-'] = digits['+'];
  digits['_'] = digits['/'];
  return digits;
}();

Blob decode_base64(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.size() / 4 * 3 + 2);
  std::uint8_t* out = bytes.data();
  std::uint32_t bits = 0;
  int pending = 0;
  for (const unsigned char letter : text) {
    const std::uint8_t digit = base64_digits[letter];
    if (digit == not_a_digit) {
      if (letter == '=' || std::isspace(letter)) continue;
      fail("the data URI is not valid base64");
    }
    bits = bits << 6 | digit;
    if (++pending < 4) continue;
    for (const int shift : {16, 8, 0}) *out++ = bits >> shift;
    pending = 0;
  }
  for (int shift = pending * 6 - 8; shift >= 0; shift -= 8) *out++ = bits >> shift;
  bytes.resize(out - bytes.data());
  return Blob(std::move(bytes));
}

}  // namespace

std::string scheme_of(std::string_view uri) {
  std::string scheme;
  for (const unsigned char letter : uri) {
    if (letter == ':' && scheme.size() > 1) return scheme;
    if (!std::isalnum(letter) && letter != '+' && letter != '-' && letter != '.') break;
    scheme += static_cast<char>(std::tolower(letter));
  }
  return {};
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += 2;
  }
  return decoded;
}

Blob decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == uri.npos) fail("the data URI has no comma before its data");
  std::string_view data = uri.substr(comma + 1);
  std::string unescaped;
  if (data.contains('%')) data = unescaped = percent_decode(data);
  if (uri.substr(0, comma).ends_with(";base64")) return decode_base64(data);
  return Blob(std::vector<char>(data.begin(), data.end()));
}

}  // namespace tripod::scene::gltf
