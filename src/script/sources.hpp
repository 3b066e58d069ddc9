#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "scene/gltf.hpp"
#include "script/value.hpp"

namespace tripod::script {

/// A text file of Lua or GLSL: a user's, or one that is shipped.
struct Source {
  std::string name;  ///< As messages show it.
  std::string text;
  std::filesystem::path path;  ///< For a shipped file, relative to features/.
  std::filesystem::path root;  ///< The folder it may read; empty for a shipped file.

  bool shipped() const { return root.empty(); }
};

/// The files that scripts read, and the rule for which they may. Defines `require`.
class Sources {
 public:
  Sources(State& state, const Options& options);

  /// A script that the operator named, which may read its own folder.
  const Source& open(const std::filesystem::path& path);
  /// Null if no such file is shipped.
  const Source* find_shipped(const std::filesystem::path& path);
  /// A text file that the calling script names.
  const Source& open_beside_caller(std::string_view relative);

  /// A path that the calling script names, relative to its own file. Throws if the script may not read it.
  std::filesystem::path resolve(std::string_view relative) const;
  /// The file of the innermost line that is running.
  const Source& caller() const;
  const Source& source_of(const Location& location) const;

  /// Runs a file with globals of its own, and leaves those and its result on the stack.
  struct Outcome {
    Value globals;
    Value result;
  };
  Outcome run(const Source& source);

  /// From the store, if there is one and it has the model.
  scene::Scene load_model(const std::filesystem::path& path, const scene::LoadOptions& options);
  void keep_models_in(ModelStore* models) { models_ = models; }

  void note(const std::filesystem::path& file) { files_.insert(file); }
  std::vector<std::filesystem::path> files() const { return {files_.begin(), files_.end()}; }

 private:
  const Source& read(const std::filesystem::path& path, const std::filesystem::path& root);
  const Source& find_module(std::string_view name);
  int require(std::string_view name);

  State& state_;
  const Options& options_;
  std::map<std::string, Source, std::less<>> sources_;  ///< By name.
  std::map<const Source*, Reference> modules_;          ///< Empty while the module runs.
  std::set<std::filesystem::path> files_;
  ModelStore* models_ = nullptr;
};

}  // namespace tripod::script
