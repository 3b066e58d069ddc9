#pragma once

#include <array>
#include <cstdint>
#include <format>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tripod::scene::gltf {

/// A value in a JsonDocument, or the absence of one. Reading it as what it is not throws an Error that gives its path.
/// The path is found only then, by searching the document, so values are cheap to make and copy.
class Json {
 public:
  Json() = default;

  /// False for a member that is missing or null.
  explicit operator bool() const { return missing_.empty(); }

  /// The member of an object; absent if this is. `key` must outlive the result.
  Json operator[](std::string_view key) const;
  /// The same through several objects, with '/' between the keys.
  Json find(std::string_view keys) const;
  Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
  /// These two are empty for an absent value.
  std::vector<Json> items() const;
  std::vector<std::pair<std::string_view, Json>> members() const;

  /// Numbers are always within the range of a float.
  double number() const;
  std::uint64_t integer() const;
  std::string_view text() const;
  /// An index into `list`, which has `count` entries.
  int index(std::size_t count, std::string_view list) const;

  double number_or(double fallback) const { return *this ? number() : fallback; }
  std::uint64_t integer_or(std::uint64_t fallback) const { return *this ? integer() : fallback; }
  std::string_view text_or(std::string_view fallback) const { return *this ? text() : fallback; }
  bool boolean_or(bool fallback) const;
  int index_or_none(std::size_t count, std::string_view list) const { return *this ? index(count, list) : -1; }
  /// Fills `values` from an array of just that length, or one value from a number. Absent, it leaves them as they are.
  template <class Real>
  void read(std::span<Real> values) const;

  /// Such as `meshes[2].primitives[0].indices`.
  std::string path() const;

  /// Throws an Error that starts with the path.
  template <class... Args>
  [[noreturn]] void refuse(std::format_string<Args...> format, Args&&... args) const {
    throw_at_path(format.get(), std::make_format_args(args...));
  }

 private:
  friend class JsonDocument;
  using Handle = std::array<std::uintptr_t, 2>;  // The parser's element, kept opaque so that its header stays out.

  Json(const Handle* root, Handle value, std::string_view missing = {})
      : root_(root), value_(value), missing_(missing) {}
  template <class T>
  T get(std::string_view expected) const;
  [[noreturn]] void throw_at_path(std::string_view format, std::format_args args) const;

  const Handle* root_ = nullptr;
  Handle value_{};  // When absent, the object that lacks `missing_`.
  std::string_view missing_ = "value";
};

/// Owns what its Json values, and the text read from them, point into.
class JsonDocument {
 public:
  explicit JsonDocument(std::string_view text);

  Json root() const;

 private:
  struct Parsed;
  std::shared_ptr<Parsed> parsed_;
};

/// Where and why `text` is not acceptable JSON, or nothing if no fault is found.
std::string find_json_fault(std::string_view text);

}  // namespace tripod::scene::gltf
