#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "base/portable_math.hpp"
#include "bindings.hpp"
#include "host/options.hpp"
#include "tripod/batch.hpp"

namespace tripod::python {
namespace {

template <class T>
using Numbers = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const Numbers<T>& numbers) {
  return {numbers.data(), numbers.size()};
}

void make_mesh(Mesh* made, const Numbers<float>& positions, const Numbers<std::uint32_t>& indices,
               std::uint32_t corners, const Numbers<float>& normals, const Numbers<float>& uvs,
               const Numbers<float>& colors, nb::handle given) {
  const auto texture = nb::cast<std::optional<AnyArray>>(given.attr("texture"));
  const MeshMaterial material{.color = nb::cast<std::array<float, 4>>(given.attr("color")),
                              .texture = texture.transform(view_of),
                              .metallic = nb::cast<float>(given.attr("metallic")),
                              .roughness = nb::cast<float>(given.attr("roughness")),
                              .emissive = nb::cast<std::array<float, 3>>(given.attr("emissive")),
                              .unlit = nb::cast<bool>(given.attr("unlit")),
                              .double_sided = nb::cast<bool>(given.attr("double_sided")),
                              .blend = nb::cast<bool>(given.attr("blend"))};
  const nb::gil_scoped_release release;
  new (made)
      Mesh({span_of(positions), span_of(indices), corners, span_of(normals), span_of(uvs), span_of(colors)}, material);
}

/// The linear value of each 8-bit sRGB level. NumPy's own power function may differ between processors.
nb::list srgb_levels() {
  nb::list levels;
  for (int level = 0; level < 256; ++level) levels.append(portable::srgb_to_linear(level / 255.0));
  return levels;
}

nb::list list_options() {
  nb::list list;
  for (const OptionInfo& info : request_options())
    list.append(nb::make_tuple(info.name, info.group, info.value, info.default_value, info.help, info.repeats));
  return list;
}

}  // namespace

void bind_requests(nb::module_& module) {
  using Path = std::filesystem::path;
  module.def("options", list_options);
  module.def("are_rivals", host::are_rivals);
  module.def("option_text", [](const Numbers<double>& numbers) { return option_text(span_of(numbers)); });
  module.def("srgb_levels", srgb_levels);
  nb::class_<Mesh>(module, "Mesh").def("__init__", make_mesh);
  nb::class_<Request>(module, "Request")
      .def("__init__", [](Request* made, const Path& scene) { new (made) Request{.scene = scene}; })
      // A value may be a file's name, which need not be UTF-8.
      .def("set", [](Request& request, const std::string& name,
                     const Path& value) { request.options.emplace_back(name, value.string()); })
      .def("add", [](Request& request, const std::string& name,
                     const Mesh& mesh) { request.parts.push_back({.name = name, .mesh = mesh}); })
      .def("add", [](Request& request, const std::string& name,
                     const Path& file) { request.parts.push_back({.name = name, .file = file}); })
      .def(
          "move",
          [](Request& request, const std::string& node, const std::optional<std::array<double, 16>>& transform,
             std::optional<bool> visible) { request.moves.push_back({node, transform, visible}); },
          nb::arg(), nb::arg().none(), nb::arg().none());
}

}  // namespace tripod::python
