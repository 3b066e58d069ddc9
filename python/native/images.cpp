#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "bindings.hpp"
#include "host/json.hpp"
#include "suite/diff.hpp"
#include "suite/golden/exhibit.hpp"

namespace tripod::python {
namespace {

namespace fs = std::filesystem;
using Released = nb::call_guard<nb::gil_scoped_release>;

/// In the order of SampleType.
constexpr std::array sample_types{nb::dtype<std::uint8_t>(), nb::dtype<std::uint16_t>(), nb::dtype<std::uint32_t>(),
                                  nb::dtype<float>()};

template <class Work>
auto released(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

Image copy_of(const AnyArray& array, ImageMetadata metadata = {}) {
  const ImageView view = view_of(array);
  return {view.shape, {view.data.begin(), view.data.end()}, std::move(metadata)};
}

nb::bytes picture_png(const AnyArray& array) {
  const std::vector<std::byte> png = released([&] {
    const Image image = copy_of(array);
    return encode_image(suite::picture_of(image, image), ImageFormat::png);
  });
  return nb::bytes(png.data(), png.size());
}

void make_criteria(suite::Criteria* made, const std::string& tolerance, bool flip, const fs::path& mask,
                   const std::string& region, const std::string& band) {
  suite::Criteria criteria{.tolerance = parse_tolerance(tolerance), .mask = mask, .flip = flip};
  if (!region.empty())
    criteria.region = with_context("--region " + region, [&] { return suite::parse_region(region); });
  if (!band.empty()) criteria.band = with_context("--band " + band, [&] { return suite::parse_band(band); });
  new (made) suite::Criteria(std::move(criteria));
}

/// Its JSON, with the lines for people under `lines`.
std::string report_of(const auto& diff) {
  host::Json json = suite::json_of(diff);
  json["lines"] = suite::describe(diff);
  return host::dump(json);
}

std::string diff_folders(const fs::path& first, const fs::path& second, const suite::Criteria& criteria) {
  return report_of(suite::diff_paths(first, second, criteria));
}

nb::tuple diff_images(const AnyArray& first, const ImageMetadata& first_metadata, const AnyArray& second,
                      const ImageMetadata& second_metadata, const suite::Criteria& criteria) {
  Image heat;
  const std::string report = released([&] {
    const Image after = copy_of(second, second_metadata);
    const suite::ImageDiff diff = suite::diff_images(copy_of(first, first_metadata), after, criteria, true);
    const Comparison& found = diff.comparison;
    if (found.same_size) heat = heat_map(after, criteria.flip ? found.flip_errors : found.deltas);
    return report_of(diff);
  });
  return nb::make_tuple(report, heat.data.empty() ? nb::none() : nb::object(to_python(std::move(heat))[0]));
}

}  // namespace

ImageView view_of(const AnyArray& array) {
  const auto type = std::ranges::find(sample_types, array.dtype());
  if (type == sample_types.end()) fail("an image is an array of uint8, uint16, uint32 or float32");
  const std::size_t channels = array.ndim() == 3 ? array.shape(2) : 1;
  if (array.ndim() < 2 || array.ndim() > 3 || channels > 4 || array.size() == 0)
    fail("an image is an array of height x width, with perhaps a third axis of 1 to 4 channels");
  if (std::max(array.shape(0), array.shape(1)) > limits::image_side)
    fail("an image may have {} pixels a side", limits::image_side);
  return {{static_cast<std::uint32_t>(array.shape(1)), static_cast<std::uint32_t>(array.shape(0)),
           static_cast<std::uint32_t>(channels), static_cast<SampleType>(type - sample_types.begin())},
          {static_cast<const std::byte*>(array.data()), array.nbytes()}};
}

Array array_of(std::shared_ptr<std::byte> data, const ImageShape& shape, std::vector<std::size_t> leading) {
  using Kept = std::shared_ptr<std::byte>;
  std::vector<std::size_t> axes = std::move(leading);
  axes.insert(axes.end(), {shape.height, shape.width});
  if (shape.channels > 1) axes.push_back(shape.channels);
  std::byte* first = data.get();
  const nb::capsule owner(new Kept(std::move(data)), [](void* kept) noexcept { delete static_cast<Kept*>(kept); });
  return {first, axes.size(), axes.data(), owner, nullptr, sample_types[static_cast<std::size_t>(shape.type)]};
}

nb::tuple to_python(Image image) {
  nb::dict metadata;
  for (const auto& [name, text] : image.metadata) metadata[text_of(name)] = text_of(text);
  const auto bytes = std::make_shared<std::vector<std::byte>>(std::move(image.data));
  return nb::make_tuple(array_of({bytes, bytes->data()}, image.shape), metadata);
}

void bind_images(nb::module_& module) {
  module.def("load_image", [](const fs::path& path) { return to_python(released([&] { return load_image(path); })); });
  module.def(
      "save_image",
      [](const fs::path& path, const AnyArray& array, const ImageMetadata& metadata) {
        save_image(path, view_of(array), metadata);
      },
      Released());
  module.def("picture_png", picture_png);
  nb::class_<suite::Criteria>(module, "Criteria").def("__init__", make_criteria);
  module.def("diff_folders", diff_folders, Released());
  module.def("diff_images", diff_images);
}

}  // namespace tripod::python
