// Khronos's sample models and loader cases.
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "scene/animation.hpp"
#include "scene/bounds.hpp"
#include "scene/model.hpp"
#include "scene/tangents.hpp"

namespace tripod::test {
namespace {

using namespace scene;
using namespace testing;
namespace fs = std::filesystem;

TEST(Samples, EveryLoaderCaseLoadsOrIsRefusedAsItsManifestSays) {
  TRIPOD_REQUIRE_ASSETS(assets);
  int cases = 0;
  for (const fs::path& path : fs::recursive_directory_iterator(assets / "asset-generator")) {
    if (path.filename() != "Manifest.json") continue;
    const auto manifest = nlohmann::json::parse(text_of(read_file(path)));
    for (const auto& model : manifest.value("models", nlohmann::json::array())) {
      const fs::path file = path.parent_path() / model["fileName"].get<std::string>();
      const std::string error = error_from([&] { load_gltf(file); });
      EXPECT_EQ(error == "no error", model.value("loadable", true)) << file << ": " << error;
      ++cases;
    }
  }
  EXPECT_GT(cases, 0);
}

TEST(Samples, EveryModelLoadsAndHasTheSameBoundsInEachOfItsEncodings) {
  TRIPOD_REQUIRE_ASSETS(assets);
  for (const fs::path& folder : fs::directory_iterator(assets / "models")) {
    std::vector<Box> encodings;
    for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
      if (path.extension() != ".gltf" && path.extension() != ".glb") continue;
      Scene scene;
      EXPECT_EQ(error_from([&] { scene = load_gltf(path); }), "no error");
      const Box bounds = encodings.emplace_back(scene_bounds(scene, choose_animations(scene, "")));
      const double tolerance = bounds.radius() / 500;
      EXPECT_THAT(encodings[0], FieldsAre(IsNear(bounds.min, tolerance), IsNear(bounds.max, tolerance))) << path;
    }
    EXPECT_THAT(encodings, Not(IsEmpty())) << folder;
  }
}

TEST(Samples, GeneratedTangentsHaveTheDirectionAndHandednessThatExportersWrite) {
  TRIPOD_REQUIRE_ASSETS(assets);
  std::size_t corners = 0;
  for (const Mesh& mesh : load_gltf(assets / "models/AlphaBlendModeTest/glTF-Binary/AlphaBlendModeTest.glb").meshes) {
    const Geometry& written = *mesh.primitives[0].geometry;
    if (written.tangents.empty()) continue;
    Geometry made = written;
    generate_tangents(made, 0);
    for (std::size_t i = 0; i < written.indices.size(); ++i, ++corners) {
      EXPECT_THAT(made.tangents[made.indices[i]], IsNear(written.tangents[written.indices[i]], 0.01)) << mesh.name;
    }
  }
  EXPECT_GT(corners, 0);
}

}  // namespace
}  // namespace tripod::test
