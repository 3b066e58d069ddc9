#include <gtest/gtest.h>

#include "base/file.hpp"
#include "host/stage.hpp"
#include "support.hpp"

namespace tripod::host {
namespace {

class ResourcesTest : public testing::Test {
 protected:
  void write(const char* name, std::string_view text) const { write_file(folder_ / name, bytes_of(text)); }
  Stage stage() { return {{.scene = folder_ / "room.lua"}, resources_, Deadline::max()}; }

  test::TempDir folder_;
  Resources resources_;
};

TEST_F(ResourcesTest, AScriptKeepsItsSceneUntilAFileThatItLoadsIsEdited) {
  write("room.lua", "scene.load 'part.gltf'");
  write("part.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "old"}]})");
  const Stage first = stage();
  EXPECT_EQ(&stage().model(), &first.model());
  EXPECT_EQ(first.model().script_models.size(), 1);

  write("part.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "new"}]})");
  EXPECT_EQ(stage().scene().nodes.back().name, "new");
}

TEST_F(ResourcesTest, AnEnvironmentIsLoadedOnce) {
  const scene::Environment first = resources_.load_environment("studio");
  EXPECT_EQ(resources_.load_environment("studio").texels.data(), first.texels.data());
}

}  // namespace
}  // namespace tripod::host
