#include "window/flags.hpp"

#include <algorithm>
#include <charconv>

#include "host/values.hpp"

namespace tripod::window {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

bool decides_pixels(const OptionInfo& option) {
  return is_one_of(option.group, {"Time", "Camera", "Scene", "Look"})
             ? option.name != "strip"
             : is_one_of(option.name, {"size", "pass", "device"});
}

}  // namespace

std::string exact(double number) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), number).ptr};
}

void set_flag(Request& request, const std::string& name, std::string value) {
  std::erase_if(request.flags, [&](const auto& flag) { return flag.first == name; });
  request.flags.emplace_back(name, std::move(value));
}

void set_pose(Request& request, const sim::Walker& walker) {
  std::erase_if(request.flags, [](const auto& flag) {
    return is_one_of(flag.first, {"eye", "target", "orbit", "camera", "pose", "extrinsics", "turntable", "walk"});
  });
  std::string pose = exact(walker.eye.x);
  for (const double number : {walker.eye.y, walker.eye.z, walker.yaw, walker.pitch}) pose += ',' + exact(number);
  set_flag(request, "spawn", pose);
}

std::string capture_command(const Request& request) {
  const std::string scene = request.scene.string();
  std::string command = request.painter
                            ? program_invocation_name + std::string(" --headless")
                            : "tripod capture " + host::shell_word(scene.starts_with('-') ? "./" + scene : scene);
  // A painter's program gives its own options again.
  Options options = request.painter ? Options() : request.options;
  options.append_range(request.flags);
  for (const auto& [name, value] : options) {
    const auto info = std::ranges::find(request_options(), name, &OptionInfo::name);
    if (info == request_options().end() || !decides_pixels(*info)) continue;
    command += " --" + name;
    if (!info->value.empty() || value != "true") command += '=' + host::shell_word(value);
  }
  return command + " -o shot.png";
}

}  // namespace tripod::window
