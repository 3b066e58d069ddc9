#include "host/probe.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "host/inspect.hpp"
#include "host/json.hpp"
#include "host/studio.hpp"
#include "render/passes/pixel_probe.hpp"

namespace tripod::host {
namespace {

using render::ProbedFragment;
using render::SurfaceField;

// clang-format off
constexpr auto fields = std::to_array<SurfaceField>({
    {"node", 1, true}, {"material", 1, true}, {"triangle", 1, true}, {"front_facing", 1, true},
    {"depth"}, {"position", 3}, {"normal", 3}, {"geometric_normal", 3}, {"barycentric", 3}, {"uv", 2}, {"uv1", 2},
    {"color", 4}, {"mip_level"},
    {"base_color", 4}, {"metallic"}, {"roughness"}, {"occlusion"}, {"emissive", 3}, {"ior"}, {"specular"},
    {"specular_color", 3}, {"clearcoat"}, {"clearcoat_roughness"}, {"clearcoat_normal", 3}, {"sheen_color", 3},
    {"sheen_roughness"}, {"transmission"}, {"thickness"}, {"attenuation_color", 3}, {"attenuation_distance"},
    {"dispersion"}, {"iridescence"}, {"iridescence_ior"}, {"iridescence_thickness"}, {"anisotropy"},
    {"anisotropy_direction", 3}, {"diffuse_transmission"}, {"diffuse_transmission_color", 3}});
// clang-format on

Json describe(const ProbedFragment& fragment, const scene::Scene& scene) {
  const auto whole = [&](std::string_view name) {
    return static_cast<std::uint32_t>(fragment.fields.at(name).front());
  };
  Json json{{"won", fragment.won},
            {"node", whole("node")},
            {"node_name", scene.nodes.at(whole("node")).name},
            {"material", whole("material")},
            {"material_name", scene.materials.at(whole("material")).name},
            {"triangle", whole("triangle")},
            {"front_facing", whole("front_facing") != 0}};
  Json* group = &json;
  for (const SurfaceField& field : fields) {
    if (field.name == "base_color") group = &json["inputs"];
    const std::vector<double>& numbers = fragment.fields.at(field.name);
    if (!field.integer) (*group)[field.name] = field.size == 1 ? Json(numbers.front()) : Json(numbers);
  }
  return json;
}

void check_inside(const glm::ivec2& pixel, const glm::ivec2& size) {
  if (pixel != glm::clamp(pixel, glm::ivec2(0), size - 1))
    fail("pixel {},{} is outside the {}x{} picture; 0,0 is its top left corner", pixel.x, pixel.y, size.x, size.y);
}

Json fragments_at(const Stage& stage, Engine& engine, const Moment& moment, const glm::ivec2& pixel) {
  const render::Shot shot{.size = stage.settings().size, .view = moment.view, .previous_view = moment.view};
  Json fragments = Json::array();
  for (const ProbedFragment& fragment :
       render::probe_pixel(engine.renderer.kernels(), *stage.model().on_device, shot, pixel, fields))
    fragments.push_back(describe(fragment, stage.scene()));
  return fragments;
}

}  // namespace

std::vector<std::string> probe_in_brief(const Stage& stage, Engine& engine, const Moment& moment,
                                        const glm::ivec2& pixel) {
  check_inside(pixel, stage.settings().size);
  const Json fragments = fragments_at(stage, engine, moment, pixel);
  std::vector<std::string> lines{
      formatted("pixel {},{}{}", pixel.x, pixel.y, fragments.empty() ? ": no fragment" : "")};
  for (const Json& fragment : fragments) {
    lines.push_back(formatted("{} depth {:.6g} node {} {} material {} {} triangle {}",
                              fragment["won"] == true ? "won" : "lost", fragment["depth"].get<double>(),
                              dump(fragment["node"]), dump(fragment["node_name"]), dump(fragment["material"]),
                              dump(fragment["material_name"]), dump(fragment["triangle"])));
  }
  return lines;
}

Json probe(const Request& request, Resources& resources, const glm::ivec2& pixel) {
  const Settings given = resolve_settings(request);
  const Deadline deadline = deadline_of(given);
  const std::shared_ptr<void> workers = limit_workers(given.workers);
  resources.open_engine(given);
  Stage stage(request, resources, deadline);
  check_inside(pixel, stage.settings().size);

  const Moment moment = step_to_last_frame(stage, deadline);
  Studio studio(stage, resources, deadline);
  studio.pass_over(moment);
  return {{"device", json_of(studio.engine().info())},
          {"frame", moment.frame},
          {"pixel", {pixel.x, pixel.y}},
          {"fragments", fragments_at(stage, studio.engine(), moment, pixel)},
          {"warnings", stage.scene().warnings}};
}

}  // namespace tripod::host
