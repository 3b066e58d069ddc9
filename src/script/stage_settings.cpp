// The camera, the environment and the rest of a scene script's choices, which the operator's options override.
#include "base/format.hpp"
#include "scene/sun.hpp"
#include "script/camera.hpp"
#include "script/stage.hpp"
#include "sim/walk.hpp"

namespace tripod::script {
namespace {

std::string joined(std::span<const double> numbers, char separator) {
  std::string text;
  for (const double number : numbers) text += formatted("{}{}", number, separator);
  if (!text.empty()) text.pop_back();
  return text;
}

/// The value is left for the option's own parser to judge.
Field setting(Stage& stage, std::string_view field, const char* option, char separator = ',') {
  return {field, [&stage, option, separator](Value value) {
            stage.settings[option] = value.is_text() ? std::string(value.text()) : joined(value.numbers(), separator);
          }};
}

Field choice_setting(Stage& stage, const char* option, std::span<const std::string_view> names) {
  return {option, [&stage, option, names](Value value) { stage.settings[option] = names[value.choice(names)]; }};
}

/// For a field whose `false` is an option's flag.
Field off_setting(Stage& stage, std::string_view field, const char* option) {
  return {field, [&stage, option](Value value) {
            stage.settings.erase(option);
            if (!value.boolean()) stage.settings[option] = "true";
          }};
}

Field switch_setting(Stage& stage, const char* option) {
  return {option, [&stage, option](Value value) {
            stage.settings[option] = value.is_text() ? value.text() : value.boolean() ? "true" : "false";
          }};
}

Fields picture_fields(Stage& stage) {
  static constexpr auto tone_maps = std::to_array<std::string_view>({"neutral", "aces", "agx", "none"});
  static constexpr auto antialiasing = std::to_array<std::string_view>({"msaa", "off", "taa"});
  return {choice_setting(stage, "tonemap", tone_maps), choice_setting(stage, "aa", antialiasing),
          setting(stage, "exposure", "exposure"), off_setting(stage, "postProcessing", "no-post"),
          off_setting(stage, "atmospherics", "clear-air")};
}

void choose_settings(Stage& stage, const Value& table) {
  stage.scene_to_build();
  Fields fields = picture_fields(stage);
  fields.insert(fields.end(), {setting(stage, "size", "size", 'x'), setting(stage, "samples", "samples"),
                               setting(stage, "fixedStep", "fixed-step"), setting(stage, "camera", "camera"),
                               setting(stage, "orbit", "orbit"), setting(stage, "turntable", "turntable"),
                               setting(stage, "spawn", "spawn"), setting(stage, "animation", "animation")});
  fields.push_back(setting(stage, "collide", "collide"));
  fields.push_back(
      {"lightmap", [&](Value value) { stage.settings["lightmap"] = stage.sources.resolve(value.text()).native(); }});
  fields.insert(fields.end(),
                {setting(stage, "sun", "sun"), switch_setting(stage, "shadows"), switch_setting(stage, "ground")});
  fields.push_back({"walk", [&](Value value) {
                      const bool is_legs = sim::is_plain_legs(value.text());
                      stage.settings["walk"] = is_legs ? value.text() : stage.sources.resolve(value.text()).native();
                    }});
  read_fields(table, fields);
}

void choose_environment(Stage& stage, const Value& table) {
  stage.scene_to_build();
  const auto set_map = [&](Value value) {
    const bool is_file = value.text() != "studio" && value.text() != "none";
    if (is_file) stage.sources.note(stage.sources.resolve(value.text()));
    stage.settings["env"] = is_file ? stage.sources.resolve(value.text()).native() : value.text();
  };
  if (table.is_text()) return set_map(table);
  read_fields(table,
              {{"map", set_map}, {"background", [&](Value value) { stage.settings["background"] = value.text(); }}});
}

void choose_sun(Stage& stage, const Value& table) {
  stage.scene_to_build();
  double azimuth = 40, elevation = 50;
  std::string intensity;
  glm::vec3 color(NAN);
  read_fields(table,
              {{"azimuth", &azimuth},
               {"elevation", &elevation, {-90, 90}},
               {"intensity", [&](Value value) { intensity = formatted("{}", value.number(0, 1e9)); }},
               {"color", &color},
               {"shadows", [&](Value value) { choose_light_shadows(stage, scene::added_sun, value.boolean()); }}});
  // An empty part keeps its default.
  stage.settings["sun"] = formatted("{},{},{},{}", azimuth, elevation, intensity,
                                    std::isnan(color.r) ? "" : formatted("{},{},{}", color.r, color.g, color.b));
}

void add_camera_node(Stage& stage, const std::string& name, const CameraMove& move) {
  if (!move.eye || !move.target) fail("a named camera needs an eye and a target");
  auto& cameras = stage.scene().cameras;
  const auto half_height = static_cast<float>(move.ortho.value_or(2) / 2);
  cameras.push_back({.name = name,
                     .orthographic = move.ortho.has_value(),
                     .yfov = static_cast<float>(glm::radians(move.fov.value_or(CameraPose{}.fov))),
                     .xmag = half_height,
                     .ymag = half_height});
  push_new_node(stage, {.name = name,
                        .translation = *move.eye,
                        .rotation = facing(*move.target - *move.eye),
                        .camera = static_cast<int>(cameras.size()) - 1});
}

void aim_camera(Stage& stage, const CameraMove& move) {
  const auto text_of = [](const glm::dvec3& point) { return joined(std::array{point.x, point.y, point.z}, ','); };
  if (move.eye) stage.settings["eye"] = text_of(*move.eye);
  if (move.target) stage.settings["target"] = text_of(*move.target);
  if (move.fov) stage.settings["fov"] = formatted("{}", *move.fov);
  if (move.ortho) stage.settings["ortho"] = formatted("{}", *move.ortho);
}

int set_camera(Stage& stage, const Value& table) {
  stage.scene();
  CameraMove move = stage.changes.camera.value_or(CameraMove{});
  bool isolated = false;
  std::string name;
  Fields fields = camera_fields(move, isolated);
  if (stage.building) {
    fields.append_range(picture_fields(stage));
    fields.push_back({"name", &name});
  } else {
    std::erase_if(fields, [](const Field& field) { return field.name == "environment"; });
  }
  read_fields(table, fields);
  check_camera(move);

  if (isolated) stage.settings["isolated"] = "true";
  if (!stage.building) {
    stage.changes.camera = move;
  } else if (name.empty()) {
    aim_camera(stage, move);
  } else {
    add_camera_node(stage, name, move);
    return 1;
  }
  return 0;
}

}  // namespace

void choose_light_shadows(Stage& stage, std::string_view light, bool casts) {
  std::string& choices = stage.settings["light-shadows"];
  choices += formatted("{}{}={}", choices.empty() ? "" : ",", light, casts ? "on" : "off");
}

void define_settings(Stage& stage) {
  stage.state.define("scene.sun", [&](const Arguments& given) {
    choose_sun(stage, given[1]);
    return 0;
  });
  stage.state.define("scene.camera", [&](const Arguments& given) { return set_camera(stage, given[1]); });
  stage.state.define("scene.environment", [&](const Arguments& given) {
    choose_environment(stage, given[1]);
    return 0;
  });
  stage.state.define("scene.settings", [&](const Arguments& given) {
    choose_settings(stage, given[1]);
    return 0;
  });
}

}  // namespace tripod::script
