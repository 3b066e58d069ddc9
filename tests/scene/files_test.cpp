#include "scene/model.hpp"
#include "tripod/image.hpp"

namespace tripod::test {
namespace {

using namespace scene;
using namespace testing;
namespace fs = std::filesystem;

std::string image_of(const Scene& scene) { return std::string(text_of(scene.images.at(0).bytes)); }

TEST(Files, AreFoundHoweverTheUriIsSpelled) {
  const std::pair<const char*, const char*> cases[] = {{"old%20oak.png", "old oak.png"},
                                                       {"old oak.png", "old oak.png"},
                                                       {"old%20oak.png", "old%20oak.png"},
                                                       {"100%.png", "100%.png"},
                                                       {"chêne.png", "chêne.png"},
                                                       {"ch%C3%AAne.png", "chêne.png"},
                                                       {".\\maps\\oak.png", "maps/oak.png"},
                                                       {"maps%5Coak.png", "maps/oak.png"},
                                                       {"oak.png?v=2", "oak.png"},
                                                       {"oak #1.png", "oak #1.png"},
                                                       {"a+b.png", "a+b.png"},
                                                       {"../model/oak.png", "oak.png"}};
  for (const auto& [uri, name] : cases) {
    Model model;
    model.write(name, png(5));
    EXPECT_EQ(image_of(model.texture(uri).load()), png(5)) << uri;
  }
}

TEST(Files, AnotherLetterCaseIsTakenWithAWarningIfOnlyOneFileMatches) {
  Model model;
  model.write("Maps/CHÊNE.png", png(3));
  const Scene scene = model.texture("maps/chêne.PNG").load();
  EXPECT_EQ(image_of(scene), png(3));
  EXPECT_THAT(scene.warnings, Contains(HasSubstr("Maps/CHÊNE.png")));
  model.write("Maps/Chêne.png", png(4));
  EXPECT_THAT(model.error(), HasSubstr("exact letter case"));
}

TEST(Files, DataUrisDecodeWithOrWithoutPadding) {
  // The floats 0, 0, 0, 2, 0, 0, 0, 1, 0 and one byte more.
  for (const std::string ending : {"AA==", "AA", "AA%3D%3D"}) {
    Model model;
    model.set("/buffers/0/uri",
              "\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAgD8AAAAA" + ending + '"');
    model.set("/buffers/0/byteLength", 37);
    EXPECT_THAT(model.geometry().positions, ElementsAre(IsAt(0, 0, 0), IsAt(2, 0, 0), IsAt(0, 1, 0)));
    EXPECT_THAT(model.set("/buffers/0/byteLength", 38).error(), HasSubstr("buffers[0]: truncated"));
  }
}

TEST(Files, TheContentDecidesTheFormat) {
  Model model;
  model.write("oak.jpg", png());
  model.texture("oak.jpg").set("/images/0/mimeType", R"("image/jpeg")");
  EXPECT_EQ(image_of(load_gltf(model.write("MODEL.GLB", model.glb()))), png());
  EXPECT_EQ(model.error_of(model.glb()), "no error");
  EXPECT_EQ(model.error_of("\xEF\xBB\xBF" + model.text()), "no error");
}

TEST(Files, AMissingImageIsAnErrorOrMagenta) {
  Model model;
  model.texture("wood.png");
  EXPECT_THAT(model.error(),
              AllOf(HasSubstr(R"(model.gltf: images[0]: "wood.png" not found)"), HasSubstr("--allow-missing")));
  const Scene scene = model.load({.allow_missing = true});
  EXPECT_THAT(text_of(decode_image(scene.images[0].bytes).data), StartsWith(std::string("\xFF\0\xFF", 3)));
  EXPECT_THAT(scene.warnings, Contains(HasSubstr("wood.png")));
  EXPECT_THAT(model.set("/buffers/0/uri", R"("gone.bin")").error({.allow_missing = true}),
              HasSubstr(R"(buffers[0].uri: "gone.bin" not found)"));
}

TEST(Files, OnlyImagesInUseAreReadAndChecked) {
  Model model;
  model.write("new.webp", png(7));
  model.texture("gone.png")
      .set("/images/1/uri", R"("new.webp")")
      .set("/textures/0/extensions/EXT_texture_webp/source", 1);
  EXPECT_EQ(model.load().materials[0].texture(Slot::base_color).image, 1);
  model.write("new.webp", "<html>Not found</html>");
  EXPECT_THAT(model.error(), HasSubstr(R"(images[1] ("new.webp"): )"));
}

TEST(Confinement, NothingOutsideTheFolderIsReadUnlessTheAssetRootAllowsIt) {
  Model model;
  const fs::path outside = model.write("../model-two/secret.png", png());
  model.write("maps/other.png", png());
  fs::create_symlink(outside, model.folder() / "link.png");
  fs::create_directory_symlink(outside.parent_path(), model.folder() / "linked");
  for (const std::string uri : {"../model-two/secret.png", "..\\model-two\\secret.png", "%2E%2E/model-two/secret.png",
                                outside.c_str(), "link.png", "LINK.PNG", "linked/secret.png", "MAPS/../link.png"}) {
    model.texture(uri);
    EXPECT_THAT(model.error({.allow_missing = true}), AllOf(HasSubstr("outside"), HasSubstr("--asset-root"))) << uri;
    EXPECT_THAT(model.error({.asset_root = model.folder() / "maps"}), HasSubstr("outside")) << uri;
    EXPECT_EQ(model.error({.asset_root = model.folder().parent_path()}), "no error") << uri;
  }
}

TEST(Confinement, OnlyPathsAndDataUrisAreAccepted) {
  Model model;
  const std::string file = "file://" + model.write("oak.png", png()).string();
  for (const std::string uri : {"https://host.invalid/oak.png", "//host.invalid/oak.png", file.c_str()}) {
    EXPECT_THAT(model.texture(uri).error({.allow_missing = true}), HasSubstr("is not a relative path")) << uri;
  }
  EXPECT_THAT(model.texture("oak.png%00.txt").error(), HasSubstr("zero byte"));
}

}  // namespace
}  // namespace tripod::test
