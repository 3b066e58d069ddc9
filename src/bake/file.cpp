#include "bake/file.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "bake/bake.hpp"
#include "base/error.hpp"
#include "base/file.hpp"

namespace tripod::bake {
namespace {

using scene::BakedLight;

constexpr std::string_view magic = "\x89TRIPLM\n";
constexpr std::uint32_t version = 1;

struct Header {
  std::array<char, 8> magic{};
  std::uint32_t version = 0;
  float scale = 0;
  glm::uvec2 size{0};
  std::uint32_t triangles = 0, patches = 0, lamps = 0, moving = 0, marks = 0;
  std::uint32_t unused = 0;
};
static_assert(sizeof(Header) == 48 && sizeof(Mark) == 24 && sizeof(BakedLight::Patch) == 24);

template <class T>
Bytes bytes_in(const std::vector<T>& values) {
  return std::as_bytes(std::span(values));
}

[[noreturn]] void damaged(std::string_view how) { fail("the lightmap is damaged: {}; bake it again", how); }

/// Takes a file apart from the front, and hashes what it has taken.
class Reader {
 public:
  explicit Reader(Blob bytes) : rest_(std::move(bytes)) {}

  Blob take(std::uint64_t size) {
    if (size > rest_.size()) damaged("it is cut short");
    const Blob taken = rest_.slice(0, size);
    rest_ = rest_.slice(size, rest_.size() - size);
    checksum_ = checksum_.then(taken);
    return taken;
  }

  template <class T>
  std::vector<T> list(std::uint32_t count) {
    const Blob taken = take(count * sizeof(T));
    std::vector<T> values(count);
    std::ranges::copy(taken.bytes(), std::as_writable_bytes(std::span(values)).begin());
    return values;
  }

  void finish() {
    const Hash expected = checksum_;
    if (list<Hash>(1).front() != expected || !rest_.empty()) damaged("its checksum does not match");
  }

 private:
  Blob rest_;
  Hash checksum_;
};

void check_ranges(const BakedLight& light, std::uint32_t triangles) {
  const auto outside = [&](const BakedLight::Patch& patch) {
    return patch.back > 1 || std::uint64_t{patch.first_triangle} + patch.triangle_count > triangles;
  };
  const auto unknown = [](const BakedLight::Lamp& lamp) { return lamp.channel >= BakedLight::lamp_channels; };
  if (std::ranges::any_of(light.patches, outside) || std::ranges::any_of(light.lamps, unknown) || triangles == 0 ||
      !std::isnormal(light.scale) || light.scale < 0)
    damaged("a number in it is out of range");
}

}  // namespace

void save(const std::filesystem::path& path, const File& file) {
  const BakedLight& light = file.light;
  const std::vector<std::uint32_t> moving(file.moving.begin(), file.moving.end());
  Header header{.version = version, .scale = light.scale, .size = light.size};
  std::ranges::copy(magic, header.magic.begin());
  header.triangles = light.corners.size() / (3 * sizeof(BakedLight::Corner));
  header.patches = light.patches.size();
  header.lamps = light.lamps.size();
  header.moving = moving.size();
  header.marks = file.fingerprint.size();

  Hash checksum;
  const auto summed = [&](Bytes section) {
    checksum = checksum.then(section);
    return section;
  };
  write_file(path, {summed(std::as_bytes(std::span(&header, 1))), summed(light.texels), summed(light.corners),
                    summed(bytes_in(light.patches)), summed(bytes_in(light.lamps)), summed(bytes_in(moving)),
                    summed(bytes_in(file.fingerprint)), std::as_bytes(std::span(&checksum, 1))});
}

File decode(const Blob& bytes) {
  if (text_of(bytes).starts_with("version https://git-lfs"))
    fail("this is a Git LFS pointer; `git lfs pull` fetches the lightmap");
  if (!text_of(bytes).starts_with(magic)) fail("this is not a lightmap; `tripod bake SCENE -o FILE` makes one");
  Reader reader(bytes);
  const Header header = reader.list<Header>(1).front();
  if (header.version != version)
    fail("the lightmap is of version {}, and this Tripod reads version {}; bake it again", header.version, version);
  if (std::min(header.size.x, header.size.y) == 0 || std::max(header.size.x, header.size.y) > greatest_resolution)
    damaged("its size is impossible");

  File file{.light = {.size = header.size,
                      .scale = header.scale,
                      .texels = reader.take(sizeof(BakedLight::Texel) * header.size.x * header.size.y),
                      .corners = reader.take(3 * sizeof(BakedLight::Corner) * header.triangles),
                      .patches = reader.list<BakedLight::Patch>(header.patches),
                      .lamps = reader.list<BakedLight::Lamp>(header.lamps)}};
  file.moving.insert_range(reader.list<std::uint32_t>(header.moving));
  file.fingerprint = reader.list<Mark>(header.marks);
  reader.finish();
  check_ranges(file.light, header.triangles);
  return file;
}

void apply(File file, const Hash& environment, scene::Scene& scene) {
  Subject subject{scene, file.moving};
  const std::string changes = describe_changes(file.fingerprint, fingerprint_of(subject, environment), scene);
  if (!changes.empty()) fail("the scene has changed since it was baked: {}; bake it again", changes);
  scene::Lightmap& lightmap = scene::own_lightmap(scene);
  lightmap.baked = std::move(file.light);
  lightmap.baked_at = std::move(subject.placement);
}

}  // namespace tripod::bake
