#include "host/sunlight.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "host/values.hpp"
#include "scene/choose.hpp"
#include "scene/compose.hpp"
#include "scene/sun.hpp"
#include "scene/viewpoint.hpp"

namespace tripod::host {
namespace {

/// Brighter than any light of day, and well within a float.
constexpr double brightest = 1e9;

float parse_brightness(std::string_view what, std::string_view text) {
  const double value = with_context(std::string(what), [&] { return parse_number(text); });
  if (value < 0 || value > brightest) fail("{} must be between 0 and {}", what, brightest);
  return static_cast<float>(value);
}

glm::vec3 parse_tint(std::span<const std::string_view> parts) {
  const auto channel = [&](std::size_t i) { return parse_brightness("the colour", parts[i]); };
  if (parts.size() == 3) return {channel(0), channel(1), channel(2)};
  try {
    return parse_color(parts[0]);
  } catch (const Error&) {
    fail("the colour is #RRGGBB, or three linear numbers");
  }
}

}  // namespace

Sun parse_sun(std::string_view text) {
  text = trimmed(text);
  if (text.find_first_of("([") == 0 && text.find_last_of(")]") == text.size() - 1)
    text = text.substr(1, text.size() - 2);
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() < 2 || parts.size() == 5 || parts.size() > 6) {
    fail(
        "expected AZIMUTH,ELEVATION[,INTENSITY[,#RRGGBB]], such as 40,50: degrees from +Z toward +X, and above the "
        "horizon");
  }
  Sun sun{.azimuth = with_context("the azimuth", [&] { return parse_number(parts[0]); }),
          .elevation = with_context("the elevation", [&] { return parse_number(parts[1]); })};
  if (std::abs(sun.elevation) > 90) fail("the elevation must be between -90 and 90 degrees; 90 is overhead");
  if (parts.size() > 2 && !parts[2].empty()) {
    if (parts[2].starts_with('-') ||
        (parts.size() == 3 && std::max(std::abs(sun.azimuth), std::abs(sun.elevation)) <= 1))
      fail(
          "this looks like a direction, but the sun is given as AZIMUTH,ELEVATION[,INTENSITY] in degrees, such as "
          "40,50");
    sun.intensity = parse_brightness("the intensity", parts[2]);
  }
  if (parts.size() > 3 && !parts[3].empty()) sun.color = parse_tint(std::span(parts).subspan(3));
  return sun;
}

void add_sun(scene::Scene& scene, const Sun& sun) {
  const double azimuth = glm::radians(std::fmod(sun.azimuth, 360)), elevation = glm::radians(sun.elevation);
  const glm::dvec3 toward(portable::cos(elevation) * portable::sin(azimuth), portable::sin(elevation),
                          portable::cos(elevation) * portable::cos(azimuth));
  scene.lights.push_back({.name = std::string(scene::added_sun),
                          .kind = scene::Light::Kind::directional,
                          .color = sun.color,
                          .intensity = sun.intensity});
  scene::add_node(scene, {.name = std::string(scene::added_sun),
                          .rotation = glm::quat_cast(scene::look_along(-toward)),
                          .light = static_cast<int>(scene.lights.size()) - 1});
}

void ShadowChoice::add_exceptions(std::string_view text) {
  for (const std::string_view part : split(text, ',')) {
    const std::size_t equals = part.rfind('=');
    if (equals == std::string_view::npos) fail("expected a light's name or index, then =on or =off");
    exceptions.emplace_back(trimmed(part.substr(0, equals)),
                            parse_choice(trimmed(part.substr(equals + 1)), {"off", "on"}) == 1);
  }
}

std::set<int> ShadowChoice::lights_of(const scene::Scene& scene) const {
  const auto names = scene.lights | std::views::transform(&scene::Light::name) | std::ranges::to<std::vector>();
  std::set<int> lights;
  for (const auto& [index, name] : std::views::enumerate(names))
    if (rule == Rule::all || name == scene::added_sun) lights.insert(static_cast<int>(index));
  for (const auto& [name, casts] : exceptions) {
    if (name == scene::added_sun && !std::ranges::contains(names, name)) continue;
    const int index = with_context("--light-shadows", [&] { return scene::choose("light", names, name); });
    casts ? void(lights.insert(index)) : void(lights.erase(index));
  }
  return rule == Rule::none ? std::set<int>() : lights;
}

}  // namespace tripod::host
