#include "host/resources.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/format.hpp"
#include "scene/load.hpp"

namespace tripod::host {
namespace {

constexpr std::size_t models_kept = 8;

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
  const std::string key = formatted("{} {:?} {:?} {:?} {:?} {:?}", variant, std::filesystem::current_path().string(),
                                    path.string(), options.asset_root.string(), options.scene, options.variant);
  if (const auto known = std::ranges::find(models_, key, &Loaded::key); known != models_.end()) {
    // An image that was missing has no stamp to watch.
    if (!options.allow_missing && known->stamp == stamp_of(known->model->scene.files)) {
      models_.splice(models_.begin(), models_, known);
      return known->model;
    }
    models_.erase(known);
  }
  auto model = std::make_shared<Model>(make());
  if (!options.allow_missing) models_.push_front({key, stamp_of(model->scene.files), model});
  if (models_.size() > models_kept) models_.pop_back();
  return model;
}

}  // namespace tripod::host
