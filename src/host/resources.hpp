#pragma once

#include <future>
#include <list>

#include "host/settings.hpp"
#include "render/renderer.hpp"
#include "script/runtime.hpp"
#include "tripod/report.hpp"

namespace tripod::host {

/// An open device and its renderer.
struct Engine {
  Engine(const std::string& choice, const gpu::Needs& needs)
      : device(gpu::choose_adapter(choice, needs, passed_over)), renderer(device) {}

  DeviceInfo info() const;

  std::vector<std::string> passed_over;
  gpu::Device device;
  render::Renderer renderer;
  std::vector<std::unique_ptr<render::Renderer>> lanes;  ///< For the other queues, once a batch has used them.
};

/// A scene as loaded, with what has been derived from it.
struct Model {
  scene::Scene scene;
  std::map<std::vector<int>, scene::Bounds> bounds;  ///< By the animations played.
  std::optional<render::DeviceScene> on_device;
  script::ModelStore script_models;
  bool at_rest = false;  ///< Whether `on_device` holds the pose that `scene` has.
};

/// Changes whenever one of the files does.
Hash stamp_of(const std::vector<std::filesystem::path>& files);

/// What a session keeps between requests.
class Resources {
 public:
  /// Starts opening the device in the background, unless it is the one that is open. The settings say whether
  /// to validate.
  void open_engine(const Settings& settings, gpu::Needs needs = {});
  /// Waits for open_engine().
  Engine& engine();

  /// A glTF file: from memory, unless one of its files has changed.
  std::shared_ptr<Model> load_model(const std::filesystem::path& path, const scene::LoadOptions& options);
  /// The same for any scene that follows from a file, its options and whatever `variant` stands for.
  std::shared_ptr<Model> keep_model(const std::filesystem::path& path, const scene::LoadOptions& options,
                                    std::string_view variant, const std::function<scene::Scene()>& make);
  /// A scene script. It is run each time, to make its hooks and their state. While its files stay the same so does the
  /// scene, and the one from before, which is already on the device, takes the new one's place.
  std::shared_ptr<Model> load_script(const std::filesystem::path& path, const scene::LoadOptions& options,
                                     const std::function<scene::Scene(script::ModelStore&)>& run);

  /// "studio" or a file, from memory likewise. One thread may call this while another waits in engine().
  scene::Environment load_environment(const std::string& name);

 private:
  struct Loaded {
    std::string key;
    Hash stamp;
    std::shared_ptr<Model> model;
  };

  /// Null if there is none, or if its files have changed.
  std::shared_ptr<Model> find_model(const std::string& key);

  std::pair<std::string, gpu::Needs> engine_choice_;
  std::future<std::unique_ptr<Engine>> opening_;
  std::unique_ptr<Engine> engine_;
  std::list<Loaded> models_;                                     ///< Most recently used first.
  std::list<std::pair<Hash, scene::Environment>> environments_;  ///< By their files' stamps, in the same order.
};

}  // namespace tripod::host
