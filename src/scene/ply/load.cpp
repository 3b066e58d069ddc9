// The properties are those that Kerbl et al.'s trainer writes ("3D Gaussian Splatting for Real-Time Radiance Field
// Rendering", 2023): logarithms of scales, the logit of opacity, a quaternion with w first, and harmonics by channel.
#include <atomic>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/portable_math.hpp"
#include "scene/compose.hpp"
#include "scene/ply.hpp"
#include "scene/ply/table.hpp"
#include "scene/splats.hpp"

namespace tripod::scene {
namespace ply {
namespace {

constexpr std::size_t rows_per_task = 1 << 13;
/// A splat e^60 metres wide is as broken as an infinite one, and its square would overflow.
constexpr float greatest_log_scale = 60;

/// Where in a row each value is.
struct Columns {
  std::vector<std::size_t> position, color, opacity, scale, rotation;
  std::vector<std::size_t> harmonics;  ///< In the order of SplatHarmonics::coefficients.
  int degree = 0;
};

const Element& splat_element(const Header& header) {
  const Element* vertex = header.find("vertex");
  if ((vertex && vertex->find("packed_position")) || header.find("codebook_centers"))
    fail("compressed splats are not supported; export them as an uncompressed .ply");
  if (!vertex) fail("it has no vertex element, so it holds no Gaussian splats");
  if (!vertex->find("scale_0") && !vertex->find("rot_0") && !vertex->find("f_dc_0")) {
    const Element* faces = header.find("face");
    fail("this is a plain {}, not Gaussian splats (it has no scale_0, rot_0 or f_dc_0); convert it to glTF",
         faces && faces->count > 0 ? "mesh" : "point cloud");
  }
  if (vertex->count == 0) fail("it holds no splats");
  if (vertex->count > limits::primitive_vertices)
    fail("{} splats are past the limit of {}", vertex->count, limits::primitive_vertices);
  return *vertex;
}

int degree_of(const Element& vertex) {
  const std::size_t count = std::ranges::count_if(
      vertex.properties, [](const Property& property) { return property.name.starts_with("f_rest_"); });
  for (int degree = 0; degree <= SplatHarmonics::max_degree; ++degree) {
    if (count == 3 * SplatHarmonics::functions(degree)) return degree;
  }
  fail("it has {} f_rest properties; spherical harmonics of degree 0 to 3 have 0, 9, 24 or 45", count);
}

Columns columns_of(const Element& vertex) {
  const auto column = [&](const std::string& name) {
    const std::optional<std::size_t> found = vertex.find(name);
    if (!found) fail("the vertex element has no property {}, which Gaussian splats need", name);
    return *found;
  };
  const auto numbered = [&](std::string_view stem, std::size_t count) {
    std::vector<std::size_t> all(count);
    for (std::size_t i = 0; i < count; ++i) all[i] = column(formatted("{}_{}", stem, i));
    return all;
  };
  Columns columns{.position = {column("x"), column("y"), column("z")},
                  .color = numbered("f_dc", 3),
                  .opacity = {column("opacity")},
                  .scale = numbered("scale", 3),
                  .rotation = numbered("rot", 4),
                  .degree = degree_of(vertex)};
  const std::size_t functions = SplatHarmonics::functions(columns.degree);
  const std::vector<std::size_t> by_channel = numbered("f_rest", 3 * functions);
  for (std::size_t i = 0; i < by_channel.size(); ++i)
    columns.harmonics.push_back(by_channel[i % 3 * functions + i / 3]);
  return columns;
}

/// Fills a geometry from rows, in any order and from any thread.
class Cloud {
 public:
  Cloud(Columns columns, std::size_t count)
      : columns_(std::move(columns)),
        stride_(SplatHarmonics::stride(columns_.degree)),
        coefficients_(count * stride_ * sizeof(std::int16_t)) {
    parallel_for(2, [&](std::size_t half) {
      if (half == 0) return geometry_.splat_axes.resize(count);
      geometry_.positions.resize(count);
      geometry_.colors.resize(count);
      geometry_.indices.resize(count);
      std::ranges::iota(geometry_.indices, 0);
    });
  }

  /// Returns false, and leaves the splat without opacity, if the row is not finite.
  bool set(std::size_t splat, std::span<const float> row) {
    const auto three = [&](const std::vector<std::size_t>& at) {
      return glm::vec3(row[at[0]], row[at[1]], row[at[2]]);
    };
    const glm::vec3 position = three(columns_.position), color = three(columns_.color), scale = three(columns_.scale);
    const glm::vec4 wxyz(three(columns_.rotation), row[columns_.rotation[3]]);
    const float logit = row[columns_.opacity[0]];
    // An infinite logit is an opacity of 0 or 1, and a logarithm of minus infinity a flat splat.
    bool finite = !std::isnan(logit) && glm::all(glm::lessThan(scale, glm::vec3(greatest_log_scale))) &&
                  glm::vec4(position * 0.0F + color * 0.0F, 0) + wxyz * 0.0F == glm::vec4(0);
    for (const std::size_t column : columns_.harmonics) finite &= std::isfinite(row[column]);
    if (!finite) return false;

    geometry_.positions[splat] = position;
    geometry_.colors[splat] = {splat_color(color), 1 / (1 + portable::exp(-logit))};
    geometry_.splat_axes[splat] = splat_axes(glm::dquat::wxyz(wxyz[0], wxyz[1], wxyz[2], wxyz[3]),
                                             {portable::exp(scale.x), portable::exp(scale.y), portable::exp(scale.z)});
    std::int16_t* coefficient = coefficients_.as<std::int16_t>() + splat * stride_;
    for (const std::size_t column : columns_.harmonics) *coefficient++ = SplatHarmonics::quantise(row[column]);
    return true;
  }

  std::shared_ptr<const Geometry> finish() && {
    geometry_.splat_harmonics = std::make_shared<const SplatHarmonics>(
        SplatHarmonics{.degree = columns_.degree, .coefficients = coefficients_.blob()});
    return std::make_shared<const Geometry>(std::move(geometry_));
  }

 private:
  Columns columns_;
  std::size_t stride_;
  Pages coefficients_;
  Geometry geometry_{.topology = Topology::splats};
};

Scene read_scene(std::string_view file, const std::filesystem::path& path) {
  const Header header = read_header(file);
  const Element& vertex = splat_element(header);
  Columns columns = columns_of(vertex);
  const Table table(header, vertex);
  Cloud cloud(std::move(columns), vertex.count);
  std::atomic<std::uint64_t> broken = 0;
  parallel_ranges(vertex.count, rows_per_task, [&](std::size_t begin, std::size_t end) {
    std::vector<float> row(vertex.properties.size());
    for (std::size_t splat = begin; splat < end; ++splat) {
      table.read(splat, row);
      if (!cloud.set(splat, row)) ++broken;
    }
  });
  if (broken == vertex.count) fail("every splat holds a value that is NaN or infinite");

  Scene scene{.meshes = {{.name = path.stem(), .primitives = {{std::move(cloud).finish()}}}},
              .materials = {{.unlit = true}},
              .files = {path}};
  add_node(scene, {.name = path.stem(), .mesh = 0});
  if (broken > 0) {
    scene.fallbacks["non_finite_splats"] = broken;
    scene.warnings.push_back(formatted("{}: NaN or infinite values hide {} of its {} splats", path.filename().string(),
                                       broken.load(), vertex.count));
  }
  return scene;
}

}  // namespace
}  // namespace ply

Scene load_ply(Bytes file, const std::filesystem::path& path) {
  return with_context(path.native(), [&] {
    try {
      return ply::read_scene(text_of(file), path);
    } catch (const std::bad_alloc&) {
      fail("out of memory: there are too many splats for this machine");
    }
  });
}

}  // namespace tripod::scene
