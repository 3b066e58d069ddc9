#include "host/settings.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "host/options.hpp"
#include "host/values.hpp"

namespace tripod::host {
namespace {

/// Beside a sun, the default studio is only a fill light.
constexpr float fill_light = 0.4F;

/// Where a value came from, weakest first.
enum class Source { built_in, script, code, variable, flag };

struct Given {
  std::string text;
  Source source;
};

using Values = std::map<std::string_view, std::vector<Given>>;

/// Of the options in one group only one can hold. The stronger source's does; from the same source it is a mistake.
const std::vector<std::vector<std::string_view>> rivals = {{"eye", "orbit", "camera", "spawn", "pose", "extrinsics"},
                                                           {"fov", "ortho", "intrinsics", "projection"},
                                                           {"turntable", "walk"},
                                                           {"turntable", "spawn"}};

std::string variable_of(std::string_view name) {
  if (name == "profile") return "TRIPOD_RENDER_PROFILE";
  std::string variable = "TRIPOD_";
  for (const unsigned char c : name) variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return variable;
}

void give(Values& values, const Option& option, std::string text, Source source) {
  std::vector<Given>& given = values[option.info.name];
  if (!option.info.repeats) given.clear();
  given.push_back({std::move(text), source});
}

void give_all(Values& values, const Options& list, Source source) {
  for (const auto& [name, text] : list) {
    const auto option = std::ranges::find(options(), name, [](const Option& known) { return known.info.name; });
    if (option == options().end()) fail("there is no option \"{}\" (`tripod capture --help` lists them)", name);
    give(values, *option, text, source);
  }
}

void settle_rivals(Values& values, std::span<const std::string_view> group) {
  for (const std::string_view a : group) {
    for (const std::string_view b : group) {
      if (a == b || !values.contains(a) || !values.contains(b)) continue;
      if (values[a].back().source == values[b].back().source) fail("--{} and --{} cannot be used together", a, b);
      values.erase(values[a].back().source < values[b].back().source ? a : b);
    }
  }
}

Values gather(const Request& request, const Options& script) {
  Values values;
  for (const Option& option : options()) {
    if (!option.info.default_value.empty())
      give(values, option, std::string(option.info.default_value), Source::built_in);
  }
  give_all(values, script, Source::script);
  give_all(values, request.options, Source::code);
  if (request.input) values.erase("walk");
  for (const Option& option : options()) {
    const char* text = std::getenv(variable_of(option.info.name).c_str());
    if (text && *text) give(values, option, text, Source::variable);
  }
  give_all(values, request.flags, Source::flag);
  for (const auto& group : rivals) settle_rivals(values, group);
  return values;
}

void apply(const Option& option, const Given& given, Settings& settings) {
  const std::string name(option.info.name);
  const std::string where = given.source == Source::variable ? formatted("{}={}", variable_of(name), given.text)
                                                             : formatted("--{} {}", name, given.text);
  with_context(where, [&] { option.apply(settings, given.text); });
  if (option.recorded == Recorded::no) return;
  std::string& record = settings.record[name];
  if (!record.empty()) record += ',';
  record +=
      option.recorded == Recorded::as_file_name ? std::filesystem::path(given.text).filename().string() : given.text;
}

void apply_all(const Values& values, Settings& settings) {
  for (const Option& option : options()) {
    if (!values.contains(option.info.name)) continue;
    for (const Given& given : values.at(option.info.name)) apply(option, given, settings);
  }
}

void settle_frames(Settings& settings, bool has_strip) {
  settings.has_strip = has_strip;
  settings.open_ended = !has_strip && settings.frames == 0;
  if (has_strip && settings.auto_frames) fail("--strip names its frames, so it cannot be used with --frames auto");
  if (!has_strip) {
    settings.frames = std::max(settings.frames, 1U);
    settings.strip = {settings.frames - 1, settings.frames - 1};
  } else if (settings.frames == 0) {
    settings.frames = settings.strip.last + 1;
  } else if (settings.frames <= settings.strip.last) {
    fail("--strip ends at frame {}, but --frames {} ends at frame {}; leave --frames out", settings.strip.last,
         settings.frames, settings.frames - 1);
  }
}

}  // namespace

bool are_rivals(std::string_view a, std::string_view b) {
  const auto has_both = [&](const auto& group) {
    return std::ranges::contains(group, a) && std::ranges::contains(group, b);
  };
  return std::ranges::any_of(rivals, has_both);
}

Settings resolve_settings(const Request& request, const Options& script) {
  Values values = gather(request, script);
  Settings settings;
  // An isolated camera sees only a sky that was asked for from outside the scene.
  const auto isolated = values.find("isolated");
  if (isolated != values.end() && parse_switch(isolated->second.back().text)) {
    Options kept = script;
    std::erase_if(kept, [](const auto& option) {
      return option.first == "env" || (option.first == "background" && option.second == "env");
    });
    values = gather(request, kept);
  }
  apply_all(values, settings);
  settle_frames(settings, values.contains("strip"));
  if (request.input && !settings.walk) settings.record["walk"] = "(an input source)";
  if (!request.parts.empty()) settings.record["parts"] = std::to_string(request.parts.size());
  if (!request.moves.empty()) settings.record["moves"] = std::to_string(request.moves.size());
  if (settings.isolated) settings.sun.reset();
  if (settings.sun && values["env"].back().source == Source::built_in) settings.environment_share = fill_light;
  if (settings.samples > 1) settings.antialiasing = Antialiasing::off;
  return settings;
}

CameraResolver camera_resolver(const Request& request, const Options& script) {
  Values shared = gather(request, script);
  for (const Option& option : options()) {
    if (option.info.group != "Camera" && option.info.name != "turntable") shared.erase(option.info.name);
  }
  return [shared = std::move(shared)](const Options& flags) {
    Values values = shared;
    give_all(values, flags, Source::flag);
    for (const auto& group : rivals) settle_rivals(values, group);
    Settings settings;
    apply_all(values, settings);
    return settings.camera;
  };
}

}  // namespace tripod::host
