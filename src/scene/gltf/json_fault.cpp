// The fast parser says only that a text is bad. This slower, second reading says where.
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/limits.hpp"
#include "scene/gltf/json.hpp"

namespace tripod::scene::gltf {
namespace {

class FaultFinder final : public nlohmann::json::json_sax_t {
 public:
  explicit FaultFinder(std::string_view text) : text_(text) {}
  const std::string& fault() const { return fault_; }

  bool null() override { return next(); }
  bool boolean(bool) override { return next(); }
  bool number_integer(number_integer_t) override { return next(); }
  bool number_unsigned(number_unsigned_t) override { return next(); }
  bool number_float(number_float_t, const string_t&) override { return next(); }
  bool string(string_t&) override { return next(); }
  bool binary(binary_t&) override { return next(); }
  bool start_object(std::size_t) override { return enter(false); }
  bool start_array(std::size_t) override { return enter(true); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool key(string_t& key) override {
    levels_.back().key = key;
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string&, const nlohmann::json::exception& error) override {
    const std::string_view before = text_.substr(0, bytes_read - 1);
    return stop(formatted("invalid JSON at line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                          before.size() - (before.rfind('\n') + 1) + 1, cause(text_.substr(before.size()), error)));
  }

 private:
  struct Level {
    bool is_array = false;
    std::size_t index = 0;
    std::string key;
  };

  static std::string cause(std::string_view rest, const nlohmann::json::exception& error) {
    constexpr int number_overflow = 406;
    if (error.id == number_overflow) return "the number is too large";
    if (rest.empty()) return "the text ends early; the file may be truncated";
    if (rest.starts_with("NaN") || rest.starts_with("Inf")) return "NaN and Infinity are not allowed";
    const std::string_view message = error.what();
    if (message.contains("UTF-8")) return "the text is not UTF-8; save it as UTF-8";
    const std::string_view detail = message.substr(message.find("- ") + 2);
    return std::string(detail.substr(0, detail.find("; last read")));
  }

  bool next() {
    if (!levels_.empty()) ++levels_.back().index;
    return true;
  }

  bool enter(bool is_array) {
    levels_.push_back({.is_array = is_array});
    return levels_.size() <= limits::json_depth ||
           stop(formatted("nested deeper than the limit of {} levels", limits::json_depth));
  }

  bool leave() {
    levels_.pop_back();
    return next();
  }

  bool stop(std::string_view reason) {
    constexpr std::size_t shown_levels = 12;
    levels_.resize(std::min(levels_.size(), shown_levels));
    for (const Level& level : levels_) {
      if (level.is_array) fault_ += '[' + std::to_string(level.index) + ']';
      if (!level.key.empty()) fault_.append(fault_.empty() ? "" : ".").append(level.key);
    }
    fault_.append(fault_.empty() ? "" : ": ").append(reason);
    return false;
  }

  std::string_view text_;
  std::vector<Level> levels_;
  std::string fault_;
};

}  // namespace

std::string find_json_fault(std::string_view text) {
  FaultFinder finder(text);
  nlohmann::json::sax_parse(text, &finder);
  return finder.fault();
}

}  // namespace tripod::scene::gltf
