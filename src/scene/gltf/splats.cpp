#include "scene/gltf/splats.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "base/format.hpp"
#include "scene/splats.hpp"

namespace tripod::scene::gltf {
namespace {

std::string semantic(std::string_view name) { return formatted("KHR_gaussian_splatting:{}", name); }
std::string harmonic(int degree, int order) { return semantic(formatted("SH_DEGREE_{}_COEF_{}", degree, order)); }

class SplatReader {
 public:
  SplatReader(Json primitive, const ReadAttribute& read, Geometry& geometry, std::vector<Fallback>& fallbacks)
      : json_(primitive), read_(read), geometry_(geometry), count_(geometry.positions.size()), fallbacks_(fallbacks) {}

  void read() {
    if (geometry_.topology != Topology::points) json_.refuse("has KHR_gaussian_splatting, so its mode must be POINTS");
    if (json_["attributes"]["_SCALE"] && !json_["attributes"][semantic("SCALE")])
      json_.refuse("follows an early draft of KHR_gaussian_splatting, with _SCALE and _ROTATION; export it again");
    geometry_.topology = Topology::splats;
    geometry_.indices.resize(count_);
    std::ranges::iota(geometry_.indices, 0);
    read_axes();
    read_colors();
    choice("kernel", {"ellipse"});
    choice("projection", {"perspective"});
    const int degree = highest_degree();
    geometry_.splat_harmonics = std::make_shared<const SplatHarmonics>(
        SplatHarmonics{.degree = degree,
                       .srgb = choice("colorSpace", {"srgb_rec709_display", "lin_rec709_display"}) == 0,
                       .by_distance = choice("sortingMethod", {"cameraDistance", "zDepth"}) == 0,
                       .coefficients = read_coefficients(degree)});
  }

 private:
  /// The first is the default, and stands in for a value that another extension defines.
  std::size_t choice(std::string_view property, std::initializer_list<std::string_view> known) {
    const std::string_view given = splat_extension(json_)[property].text_or(*known.begin());
    const auto* found = std::ranges::find(known, given);
    if (found != known.end()) return found - known.begin();
    fallbacks_.push_back(
        {"unknown_values", json_, formatted("its splats' {} {:?} is read as {}", property, given, *known.begin())});
    return 0;
  }

  std::vector<float> required(const std::string& name, std::size_t width) const {
    if (!json_["attributes"][name]) json_.refuse("has KHR_gaussian_splatting, but no attribute {}", name);
    return read_(name, width);
  }

  void read_axes() {
    const std::vector<float> turns = required(semantic("ROTATION"), 4), scales = required(semantic("SCALE"), 3);
    if (std::ranges::min(scales) < 0)
      json_.refuse("a splat's SCALE is negative; it must be a standard deviation, not the logarithm of one");
    geometry_.splat_axes.reserve(count_);
    for (std::size_t i = 0; i < count_; ++i) {
      const glm::vec4 xyzw = glm::make_vec4(&turns[4 * i]);
      geometry_.splat_axes.push_back(
          splat_axes(glm::dquat::wxyz(xyzw.w, xyzw.x, xyzw.y, xyzw.z), glm::make_vec3(&scales[3 * i])));
    }
  }

  void read_colors() {
    const std::vector<float> opacities = required(semantic("OPACITY"), 1), base = required(harmonic(0, 0), 3);
    if (const auto [least, most] = std::ranges::minmax(opacities); least < 0 || most > 1)
      fallbacks_.push_back({"clamped_values", json_, "has splats whose OPACITY is outside 0 to 1, and is clamped"});
    geometry_.colors.resize(count_);
    for (std::size_t i = 0; i < count_; ++i)
      geometry_.colors[i] = {splat_color(glm::make_vec3(&base[3 * i])), std::clamp(opacities[i], 0.0F, 1.0F)};
  }

  int highest_degree() const {
    for (int degree = SplatHarmonics::max_degree; degree > 0; --degree) {
      for (int order = 0; order <= 2 * degree; ++order)
        if (json_["attributes"][harmonic(degree, order)]) return degree;
    }
    return 0;
  }

  Blob read_coefficients(int highest) const {
    const std::size_t stride = SplatHarmonics::stride(highest);
    std::vector<std::int16_t> coefficients(count_ * stride);
    for (int degree = 1; degree <= highest; ++degree) {
      for (int order = 0; order <= 2 * degree; ++order) {
        const std::vector<float> values = required(harmonic(degree, order), 3);
        const std::size_t first = 3 * (SplatHarmonics::functions(degree - 1) + order);
        for (std::size_t i = 0; i < values.size(); ++i)
          coefficients[i / 3 * stride + first + i % 3] = SplatHarmonics::quantise(values[i]);
      }
    }
    return Blob(std::move(coefficients));
  }

  Json json_;
  const ReadAttribute& read_;
  Geometry& geometry_;
  std::size_t count_;
  std::vector<Fallback>& fallbacks_;
};

}  // namespace

void read_splats(Json primitive, const ReadAttribute& read, Geometry& geometry, std::vector<Fallback>& fallbacks) {
  SplatReader(primitive, read, geometry, fallbacks).read();
}

}  // namespace tripod::scene::gltf
