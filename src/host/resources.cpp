#include "host/resources.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/cache.hpp"
#include "base/format.hpp"
#include "precompile/table.hpp"
#include "scene/load.hpp"

namespace tripod::host {
namespace {

constexpr std::size_t models_kept = 8;
constexpr std::size_t environments_kept = 4;

std::string key_of(const std::filesystem::path& path, const scene::LoadOptions& options, std::string_view variant) {
  return formatted("{} {} {:?} {:?} {:?} {:?} {:?}", variant, options.allow_missing,
                   std::filesystem::current_path().string(), path.string(), options.asset_root.string(), options.scene,
                   options.variant);
}

bool edited_since(const std::vector<std::filesystem::path>& files, std::chrono::system_clock::time_point start) {
  return std::ranges::any_of(files, [&](const std::filesystem::path& file) {
    struct stat status{};
    stat(file.c_str(), &status);
    const auto changed = std::chrono::system_clock::from_time_t(status.st_ctim.tv_sec) +
                         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return changed > start && changed <= std::chrono::system_clock::now();
  });
}

}  // namespace

Hash stamp_of(const std::vector<std::filesystem::path>& files) {
  Hash stamp;
  for (const std::filesystem::path& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    stamp = stamp.then(
        formatted("{} {} {} {}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
  }
  return stamp;
}

DeviceInfo Engine::info() const {
  return {device.adapter().name, std::string(device.adapter().kind()), device.adapter().driver};
}

void Resources::open_engine(const Settings& settings, gpu::Needs needs) {
  needs.validate = settings.validate;
  // More queues serve any job, and the software device has no more to open.
  if (engine_choice_.second.lanes ||
      (engine_ && engine_->device.adapter().software && settings.device == engine_choice_.first))
    needs.lanes = engine_choice_.second.lanes;
  const std::pair choice(settings.device, std::move(needs));
  if (choice == engine_choice_ && (opening_.valid() || (engine_ && !engine_->device.abandoned()))) return;
  for (const Loaded& loaded : models_) loaded.model->on_device.reset();
  engine_.reset();
  engine_choice_ = choice;
  gpu::loader();
  Cache::build_in(precompiled_table());
  opening_ = std::async(std::launch::async, [choice] { return std::make_unique<Engine>(choice.first, choice.second); });
}

Engine& Resources::engine() {
  if (opening_.valid()) engine_ = opening_.get();
  return *engine_;
}

std::shared_ptr<Model> Resources::load_model(const std::filesystem::path& path, const scene::LoadOptions& options) {
  return keep_model(path, options, "", [&] { return scene::load_model(path, options); });
}

std::shared_ptr<Model> Resources::keep_model(const std::filesystem::path& path, const scene::LoadOptions& options,
                                             std::string_view variant, const std::function<scene::Scene()>& make) {
  const std::string key = key_of(path, options, variant);
  if (auto known = find_model(key)) return known;
  const auto start = std::chrono::system_clock::now();
  auto model = std::make_shared<Model>(make());
  const Hash stamp = stamp_of(model->scene.files);
  // An image that was missing has no stamp to watch, and a file that was edited meanwhile may be newer than the model.
  if (!options.allow_missing && !edited_since(model->scene.files, start)) models_.push_front({key, stamp, model});
  if (models_.size() > models_kept) models_.pop_back();
  return model;
}

std::shared_ptr<Model> Resources::find_model(const std::string& key) {
  const auto known = std::ranges::find(models_, key, &Loaded::key);
  if (known == models_.end()) return nullptr;
  if (known->stamp != stamp_of(known->model->scene.files)) {
    models_.erase(known);
    return nullptr;
  }
  models_.splice(models_.begin(), models_, known);
  return known->model;
}

std::shared_ptr<Model> Resources::load_script(const std::filesystem::path& path, const scene::LoadOptions& options,
                                              const std::function<scene::Scene(script::ModelStore&)>& run) {
  const std::string key = key_of(path, options, "script");
  if (const auto known = find_model(key)) {
    scene::Scene scene = run(known->script_models);
    // After an edit during the run, only the new scene fits the script's handles.
    return find_model(key) ? known : std::make_shared<Model>(std::move(scene));
  }
  script::ModelStore loaded;
  auto model = keep_model(path, options, "script", [&] { return run(loaded); });
  model->script_models = std::move(loaded);
  return model;
}

scene::Environment Resources::load_environment(const std::string& name) {
  const Hash stamp = name == "studio" ? Hash() : stamp_of({name}).then(name);
  const auto known = std::ranges::find_if(environments_, [&](const auto& entry) { return entry.first == stamp; });
  if (known == environments_.end()) {
    environments_.emplace_front(stamp, scene::load_environment(name));
  } else {
    environments_.splice(environments_.begin(), environments_, known);
  }
  if (environments_.size() > environments_kept) environments_.pop_back();
  return environments_.front().second;
}

}  // namespace tripod::host
