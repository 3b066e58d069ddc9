#include "host/describe.hpp"

#include "gpu/adapter.hpp"
#include "host/json.hpp"
#include "host/provenance.hpp"
#include "host/stage.hpp"
#include "image/files.hpp"
#include "scene/describe.hpp"

namespace tripod::host {
namespace {

Json describe_image(const std::filesystem::path& path) {
  const Image image = load_image(path);
  constexpr std::array type_names{"uint8", "uint16", "uint32", "float32"};
  Json json{{"width", image.shape.width},
            {"height", image.shape.height},
            {"channels", image.shape.channels},
            {"type", type_names.at(static_cast<std::size_t>(image.shape.type))}};
  if (const Json provenance = read_provenance(image.metadata); provenance.is_object()) json.update(provenance);
  return json;
}

}  // namespace

Json describe_file(const Request& request, Resources& resources) {
  if (image::format_named_by(request.scene)) return describe_image(request.scene);
  return scene::describe(Stage(request, resources, deadline_of(resolve_settings(request))).scene());
}

Json describe_devices() {
  const gpu::Survey survey = gpu::survey_adapters();
  Json devices = Json::array();
  for (const gpu::Adapter& adapter : survey.adapters) {
    devices.push_back({{"index", devices.size()},
                       {"name", adapter.name},
                       {"kind", adapter.kind()},
                       {"driver", adapter.driver},
                       {"usable", adapter.unusable.empty()},
                       {"reason", adapter.unusable}});
  }
  return {{"devices", devices}, {"warnings", survey.notes}};
}

}  // namespace tripod::host
