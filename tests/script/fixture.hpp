#pragma once

#include "base/file.hpp"
#include "script/runtime.hpp"
#include "support.hpp"

namespace tripod::script {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class Script : public testing::Test {
 protected:
  std::filesystem::path write(const std::string& name, std::string_view text) {
    write_file(folder / name, bytes_of(text));
    return folder / name;
  }
  void add(std::string_view lua) { runtime.add_feature(write("f" + std::to_string(++files) + ".lua", lua)); }
  SceneScript load(std::string_view lua) { return runtime.load_scene(write("scene.lua", lua)); }
  std::string error_of(std::string_view lua) {
    return test::error_from([&] { add(lua); });
  }
  graph::Frame declare(std::vector<std::uint32_t> channels = {0}) {
    return runtime.declare({.size = {64, 32}, .selection = {std::move(channels)}});
  }
  /// The error from a pass with these fields.
  std::string error_of_pass(const std::string& fields) {
    runtime = Runtime();
    add("return { render = function(ctx)\n ctx.enqueue { name = 'p', " + fields + " } end }");
    return test::error_from([&] { declare(); });
  }

  test::TempDir folder;
  Runtime runtime;
  int files = 0;
};

}  // namespace tripod::script
