#include "sim/walk.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/file.hpp"

namespace tripod::sim {
namespace {

constexpr std::string_view recording_tag = "tripod-input";
constexpr std::string_view recording_version = "1";
constexpr std::string_view spawn_tag = "spawn";
constexpr std::string_view leg_form = "seconds:forward:strafe:yawRate:pitchRate";

struct Quantity {
  std::string_view name;
  double low;
  double high;
};
using Quantities = std::array<Quantity, 5>;

constexpr Quantities leg_quantities{
    {{"seconds", 0, 1e9}, {"forward", -1, 1}, {"strafe", -1, 1}, {"yawRate", -1e9, 1e9}, {"pitchRate", -1e9, 1e9}}};
constexpr Quantities spawn_quantities{
    {{"X", -1e30, 1e30}, {"Y", -1e30, 1e30}, {"Z", -1e30, 1e30}, {"YAW", -1e9, 1e9}, {"PITCH", -90, 90}}};

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r");
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") - first + 1);
}

/// Removes and returns what comes before the first of `ends`.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view part = text.substr(0, text.find_first_of(ends));
  const std::size_t end_size = ends.contains('\r') && text.substr(part.size()).starts_with("\r\n") ? 2 : 1;
  text.remove_prefix(std::min(part.size() + end_size, text.size()));
  return trimmed(part);
}

double number_from(std::string_view text, const Quantity& quantity) {
  const std::string_view digits = text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end())
    fail("{} is {:?}, not a plain number such as -0.5", quantity.name, text.substr(0, 40));
  if (!(value >= quantity.low && value <= quantity.high))
    fail("{} is {}, but must be from {} to {}", quantity.name, value, quantity.low, quantity.high);
  return value;
}

/// After the first `required`, a number may be empty or left out.
std::array<double, 5> numbers_from(std::string_view text, std::string_view separator, const Quantities& quantities,
                                   std::size_t required) {
  std::array<double, 5> numbers{};
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const std::string_view part = take_until(text, separator);
    if (part.empty() && index < required) fail("{} is missing", quantities[index].name);
    if (!part.empty()) numbers[index] = number_from(part, quantities[index]);
  }
  if (!text.empty()) fail("there are more than {} numbers", numbers.size());
  return numbers;
}

Leg leg_from(std::string_view text) try {
  const auto [seconds, forward, strafe, yaw_rate, pitch_rate] = numbers_from(text, ":", leg_quantities, 1);
  return {seconds, forward, strafe, yaw_rate, pitch_rate};
} catch (const Error& error) {
  fail("{} (a leg is {}, and legs are joined by ;)", error.what(), leg_form);
}

void read_entry(std::string_view entry, Walk& walk) {
  if (entry.starts_with(recording_tag)) {
    const std::string_view version = trimmed(entry.substr(recording_tag.size()));
    if (version != recording_version)
      fail("the recording is of version {:?}, and this Tripod reads version {}", version, recording_version);
  } else if (entry.starts_with(spawn_tag)) {
    if (walk.spawn || !walk.legs.empty()) fail("spawn may come only once, before the legs");
    walk.spawn = parse_spawn(entry.substr(spawn_tag.size()));
  } else if (!entry.empty() && entry != leg_form) {
    with_context(formatted("leg {}", walk.legs.size() + 1), [&] { walk.legs.push_back(leg_from(entry)); });
  }
}

}  // namespace

Walker parse_spawn(std::string_view text) {
  const auto [x, y, z, yaw, pitch] =
      with_context("X,Y,Z,YAW", [&] { return numbers_from(text, ",", spawn_quantities, 3); });
  return {.eye = {x, y, z}, .yaw = yaw, .pitch = std::clamp(pitch, -steepest_pitch, steepest_pitch)};
}

Walk parse_walk(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.contains('\0')) fail("not UTF-8 text: save it as UTF-8");
  const bool has_lines = text.find_first_of("\r\n") != std::string_view::npos;
  Walk walk;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_until(text, "\r\n");
    line = line.substr(0, line.find('#'));
    const auto read_line = [&] {
      while (!line.empty()) read_entry(take_until(line, ";"), walk);
    };
    has_lines ? with_context(formatted("line {}", number), read_line) : read_line();
  }
  if (walk.legs.empty() && !walk.spawn) fail("the walk has no legs (a leg is {})", leg_form);
  return walk;
}

bool is_plain_legs(std::string_view text) {
  return text.find_first_not_of("0123456789+-.:;eE \t\r\n") == std::string_view::npos;
}

Walk load_walk(const std::string& legs_or_path) {
  std::error_code ignored;
  const bool mistyped_legs =
      legs_or_path.find_first_of(":;") != std::string::npos && !std::filesystem::exists(legs_or_path, ignored);
  if (is_plain_legs(legs_or_path) || mistyped_legs) return parse_walk(legs_or_path);
  const Blob text = read_file(legs_or_path);
  return with_context(legs_or_path, [&] { return parse_walk(text_of(text)); });
}

std::string format_recording(const Walk& walk) {
  std::string text = formatted("{} {}\n", recording_tag, recording_version);
  if (const auto& at = walk.spawn)
    text += formatted("{} {},{},{},{},{}\n", spawn_tag, at->eye.x, at->eye.y, at->eye.z, at->yaw, at->pitch);
  for (const Leg& leg : walk.legs)
    text += formatted("{}:{}:{}:{}:{}\n", leg.seconds, leg.forward, leg.strafe, leg.yaw_rate, leg.pitch_rate);
  return text;
}

}  // namespace tripod::sim
