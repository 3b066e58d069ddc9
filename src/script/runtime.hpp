#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "graph/schedule.hpp"
#include "scene/bounds.hpp"
#include "scene/sun.hpp"

namespace tripod::sim::physics {
class World;
}

namespace tripod::script {

struct Options {
  std::uint64_t instruction_limit = limits::script_instructions;  ///< For each call into Lua.
  std::uint64_t memory_limit = limits::script_bytes;
  std::optional<std::chrono::steady_clock::time_point> deadline;  ///< Lua still running then fails as a time-out.
  std::filesystem::path asset_root;  ///< Scripts may read files under this as well as under their own folder.
  bool allow_missing = false;
};

/// A command-line option without its dashes, and its value as it would be typed there; "true" for a flag.
using Setting = std::pair<std::string, std::string>;

/// The models that a scene script has loaded, for its next run to take from memory.
using ModelStore = std::map<std::string, scene::Scene>;

struct SceneScript {
  scene::Scene scene;  ///< Its `files` include the scripts.
  std::vector<Setting> settings;
};

struct FrameTime {
  std::uint64_t frame = 0;
  double time = 0;
  double step = 0;
};

/// What a script said of the camera; the rest stays as it was.
struct CameraMove {
  std::optional<glm::dvec3> eye;
  std::optional<glm::dvec3> target;
  std::optional<double> fov;    ///< Degrees, vertical.
  std::optional<double> ortho;  ///< Height in metres.
};

/// An update adds and removes nothing, and never changes which mesh a node has or which images a material uses.
struct Changes {
  bool nodes = false;  ///< Transforms, visibility or morph weights.
  bool materials = false;
  bool lights = false;
  std::optional<CameraMove> camera;

  bool any() const { return nodes || materials || lights || camera; }
};

struct CameraPose {
  glm::dvec3 eye{0};
  glm::dvec3 forward{0, 0, -1};
  glm::dvec3 up{0, 1, 0};
  double fov = 45;              ///< Degrees, vertical.
  std::optional<double> ortho;  ///< Height in metres.
};

struct FrameContext {
  std::uint64_t frame = 0;
  double time = 0;
  double step = 0;
  std::array<std::uint32_t, 2> size{};
  CameraPose camera;
  scene::Bounds bounds;
  graph::Selection selection;
  std::optional<scene::Sun> sun;
};

struct Counter {
  std::string name;
  std::string description;
};

/// One confined, deterministic Lua state, with the engine's views registered. For one thread at a time.
/// Failures are Errors that name the script's file and line.
class Runtime {
 public:
  explicit Runtime(Options options = {});
  Runtime(Runtime&&) noexcept;
  Runtime& operator=(Runtime&&) noexcept;
  ~Runtime();

  /// A path that ends in .lua, or the name of a shipped feature.
  void add_feature(const std::filesystem::path& file_or_name);
  /// `models` is used only during the call, and the caller vouches that none of them has been edited.
  SceneScript load_scene(const std::filesystem::path& path, ModelStore* models = nullptr);

  /// Lets scripts reach a simulation, which must last as long as they run.
  void attach(sim::physics::World& world);
  /// Whether a script or a view has asked for the colliders, to draw them.
  bool drew_colliders() const;

  /// Runs the `update` hooks: once for each frame from 0, in order, after animation and before `declare`.
  Changes update(scene::Scene& scene, const FrameTime& time);

  /// By channel. The first is `final`, which has no target.
  std::vector<graph::View> views() const;
  /// The names of those that the user's scripts registered.
  std::vector<std::string> own_views() const;
  /// Runs the view's `ensure` the first time. Its channel then belongs in the selection given to `declare`.
  graph::View select_view(std::string_view name);

  /// Runs the `render` hooks. The passes of unselected views are left out.
  graph::Frame declare(const FrameContext& context);

  /// The names given to request_capture() since the last call.
  std::vector<std::string> take_capture_requests();
  /// Those declared so far; a pass declares its own when it is first enqueued.
  const std::vector<Counter>& counters() const;
  /// Every file that scripts have read so far, models and their images included.
  std::vector<std::filesystem::path> files() const;

  /// Whether a frame may depend on the hooks having run for those before it. Ask once views are selected.
  bool stateful() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tripod::script
