#include "host/probe.hpp"

#include <glm/common.hpp>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/jobs.hpp"
#include "host/json.hpp"
#include "host/values.hpp"

namespace tripod::cli {
namespace {

using host::Json;

glm::ivec2 parse_pixel(std::string_view text) {
  const std::vector<double> numbers = host::parse_numbers(text, 2, 2);
  const glm::dvec2 pixel(numbers[0], numbers[1]);
  if (pixel != glm::floor(glm::clamp(pixel, -1e9, 1e9))) fail("expected two whole numbers, X,Y");
  return pixel;
}

std::string brief(const Json& value) {
  if (value.is_number_float()) return formatted("{:.6g}", value.get<double>());
  if (!value.is_array()) return host::dump(value);
  std::string text;
  for (const Json& item : value) text += (text.empty() ? "" : ",") + brief(item);
  return text;
}

void print_fields(const Json& object, std::initializer_list<const char*> names) {
  std::string line = " ";
  for (const char* name : names) line += formatted("  {} {}", name, brief(object[name]));
  print_line(line);
}

/// An extension's inputs are shown if the first of them is in use.
void print_inputs(const Json& inputs) {
  const auto print_unless = [&](const Json& unused, std::initializer_list<const char*> names) {
    if (inputs[*names.begin()] != unused) print_fields(inputs, names);
  };
  print_fields(inputs, {"base_color", "metallic", "roughness", "occlusion", "emissive"});
  print_fields(inputs, {"ior", "specular", "specular_color"});
  print_unless(0, {"clearcoat", "clearcoat_roughness", "clearcoat_normal"});
  print_unless({0, 0, 0}, {"sheen_color", "sheen_roughness"});
  print_unless(0, {"transmission", "thickness", "attenuation_color", "attenuation_distance", "dispersion"});
  print_unless(0, {"iridescence", "iridescence_ior", "iridescence_thickness"});
  print_unless(0, {"anisotropy", "anisotropy_direction"});
  print_unless(0, {"diffuse_transmission", "diffuse_transmission_color"});
}

void print_fragments(const Json& json) {
  if (json["fragments"].empty()) print_line(formatted("no fragment at {}", brief(json["pixel"])));
  for (const Json& fragment : json["fragments"]) {
    const auto text = [&](const char* key) { return brief(fragment[key]); };
    print_line(formatted("{}  depth {}  node {} {}  material {} {}  triangle {}",
                         fragment["won"] == true ? "won " : "lost", text("depth"), text("node"), text("node_name"),
                         text("material"), text("material_name"), text("triangle")));
    print_fields(fragment, {"position", "normal", "uv", "front_facing"});
    print_inputs(fragment["inputs"]);
  }
}

int probe(const Arguments& arguments) {
  Session session;
  const Json json = probe_pixel(arguments, session);
  const Json& device = json["device"];
  log_line(
      formatted("device: {} ({}, {})", device.value("name", ""), device.value("kind", ""), device.value("driver", "")));
  for (const Json& warning : json["warnings"]) log_line("warning: " + warning.get<std::string>());
  (arguments.json ? print_json : print_fragments)(json);
  return 0;
}

}  // namespace

Json probe_pixel(const Arguments& arguments, Session& session) {
  const std::string& text = arguments.positionals[1];
  const glm::ivec2 pixel = with_context("pixel " + text, [&] { return parse_pixel(text); });
  return host::probe(arguments.request(), session.resources(), pixel);
}

Command probe_command() {
  return {.name = "probe",
          .summary = "List every fragment at one pixel, nearest first",
          .examples = "  tripod probe chair.glb 800,450\n  tripod probe chair.glb 64,64 --size 128x128 --json",
          .positionals = {scene_positional,
                          {.name = "PIXEL", .help = "Counted from the top left corner, as X,Y.", .value = "X,Y"}},
          .request_options = scene_options,
          .run = probe};
}

}  // namespace tripod::cli
