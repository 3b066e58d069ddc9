#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tripod/compare.hpp"

namespace tripod {
namespace {

constexpr std::array presets{
    TolerancePreset{"exact", "No change at all.", {}},
    TolerancePreset{"rounding", "Scattered changes of one level.", {.channel = 1, .mean = 0.25}},
    TolerancePreset{"cross-device",
                    "What two devices' arithmetic changes in the same request.",
                    {.channel = 4, .share = 0.002, .mean = 0.25, .cluster = 20, .drift = 0.5}},
};

struct Limit {
  std::string_view name;
  double Tolerance::* field;
};

constexpr std::array limits{Limit{"channel", &Tolerance::channel}, Limit{"share", &Tolerance::share},
                            Limit{"mean", &Tolerance::mean}, Limit{"cluster", &Tolerance::cluster},
                            Limit{"drift", &Tolerance::drift}};

template <class Entry, std::size_t Count>
const Entry& find_named(const std::array<Entry, Count>& entries, std::string_view name, std::string_view kind) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  if (found != entries.end()) return *found;
  std::string names;
  for (const Entry& entry : entries) names += formatted("{}{}", names.empty() ? "" : ", ", entry.name);
  fail("{:?} is not a tolerance {} ({}); limits are written like channel=2,share=0.1%", name, kind, names);
}

void set_limit(Tolerance& tolerance, std::string_view name, std::string_view text) {
  const Limit& limit = find_named(limits, name, "limit");
  const bool is_share = limit.field == &Tolerance::share;
  const bool is_percentage = is_share && text.ends_with('%');
  const std::string_view number = trimmed(text.substr(0, text.size() - is_percentage));
  double value = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), value);
  if (error != std::errc{} || end != number.end() || !(value >= 0)) {
    fail("tolerance {}: {:?} is not a number from 0 up", name, text);
  }
  if (is_percentage) value /= 100;
  // "share=1" could mean 1% or every pixel, and the second would pass anything.
  if (is_share && (is_percentage ? value > 1 : value >= 1)) {
    fail("tolerance share: {:?} is neither a fraction below 1 nor a percentage up to 100%", text);
  }
  tolerance.*limit.field = value;
}

}  // namespace

std::span<const TolerancePreset> tolerance_presets() { return presets; }

Tolerance parse_tolerance(std::string_view text) {
  Tolerance tolerance;
  for (std::size_t start = 0, end = 0; end < text.size() || start == 0; start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    const std::string_view part = trimmed(text.substr(start, end - start));
    const std::size_t equals = part.find('=');
    if (equals != std::string_view::npos) {
      set_limit(tolerance, trimmed(part.substr(0, equals)), trimmed(part.substr(equals + 1)));
    } else if (start == 0) {
      tolerance = find_named(presets, part, "preset").tolerance;
    } else {
      fail("tolerance {:?}: only the first part may be a preset, and {:?} is not like mean=0.5", text, part);
    }
  }
  return tolerance;
}

}  // namespace tripod
