#include "host/baking.hpp"

#include "bake/bake.hpp"
#include "bake/file.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "host/json.hpp"
#include "host/stage.hpp"
#include "host/studio.hpp"
#include "host/values.hpp"
#include "scene/animation.hpp"

namespace tripod::host {
namespace {

constexpr OptionInfo quality_options[] = {
    {"resolution", "Quality", "TEXELS", "1024", "The side of the atlas."},
    {"paths", "Quality", "N", "64", "Paths traced from each texel. More give less noise, and so less blur."},
    {"bounces", "Quality", "N", "16", "How often light may be reflected."},
};

/// Whatever a script or physics moves in this many frames is left out of the bake.
constexpr std::uint32_t frames_watched = 120;

bake::Quality quality_of(const Options& given) {
  std::map<std::string_view, std::string_view> texts;
  for (const OptionInfo& option : quality_options) texts[option.name] = option.default_value;
  for (const auto& [name, text] : given) {
    if (!texts.contains(name)) fail("a bake has no option \"{}\" (`tripod bake --help` lists them)", name);
    texts[name] = text;
  }
  const auto count = [&](std::string_view name, std::uint32_t least, std::uint32_t most) {
    return with_context(formatted("--{} {}", name, texts[name]), [&] {
      const std::uint32_t value = parse_count(texts[name], least);
      if (value > most) fail("the limit is {}", most);
      return value;
    });
  };
  return {count("resolution", 4, bake::greatest_resolution), count("paths", 2, 65536), count("bounces", 0, 256)};
}

Hash environment_hash(const Settings& settings) {
  const std::string& name = settings.environment;
  if (settings.environment_share != 1) return hash_of(formatted("{} at {}", name, settings.environment_share));
  if (name == "studio" || name == "none") return hash_of(name);
  return with_context("--env", [&] { return hash_of(read_file(name)); });
}

bake::Nodes moving_nodes(Stage& stage, const scene::Scene& rest) {
  bake::Nodes nodes = bake::animated_nodes(rest, scene::choose_animations(rest, stage.settings().animation));
  const double step = stage.settings().step > 0 ? stage.settings().step : 1.0 / 60;
  for (std::uint32_t frame = 0; stage.moves() && stage.stateful() && frame < frames_watched; ++frame) {
    if (stage.step(frame, frame * step).scene_changed) nodes.merge(bake::changed_nodes(rest, stage.scene()));
  }
  return nodes;
}

/// By default, the scene's name in the working folder.
std::filesystem::path output_of(const Request& request, const Stage& stage) {
  const std::string& given = stage.settings().output;
  const std::filesystem::path path = given.empty() ? request.scene.stem().native() + ".lightmap" : given;
  if (std::filesystem::is_directory(path)) fail("-o {}: that is a folder; name a file", path.string());
  for (const std::filesystem::path& input : stage.files()) {
    if (is_inside(path, input)) fail("-o {}: the scene is made from that file; name another", path.string());
  }
  return path;
}

std::vector<std::string> warnings_of(const bake::Subject& subject, const bake::Statistics& statistics) {
  std::vector<std::string> warnings = subject.scene.warnings;
  if (!subject.moving.empty()) {
    warnings.push_back(
        formatted("nodes that move or deform are not baked, and stay lit live: {}, the first being node {}",
                  subject.moving.size(), *subject.moving.begin()));
  }
  if (statistics.unusable_uvs > 0) {
    warnings.push_back(formatted("primitives whose second UV set folds over or collapses were unwrapped anew: {}",
                                 statistics.unusable_uvs));
  }
  if (statistics.texels < 2 * statistics.charts)
    warnings.emplace_back("most charts have one texel; raise --resolution");
  return warnings;
}

}  // namespace

std::span<const OptionInfo> bake_options() { return quality_options; }

Json bake_lightmap(const Request& request, const Options& quality, Resources& resources, const Observer& observer) {
  const bake::Quality chosen = quality_of(quality);
  // A scene script may name the very file that is about to be made.
  Request unbaked = request;
  unbaked.flags.emplace_back("lightmap", "none");
  const Settings asked = resolve_settings(unbaked);
  const std::shared_ptr<void> workers = limit_workers(asked.workers);
  const Deadline deadline = deadline_of(asked);

  Stage stage(unbaked, resources, deadline);
  const std::filesystem::path output = output_of(request, stage);
  const scene::Scene rest = stage.scene();
  bake::File file{.moving = moving_nodes(stage, rest)};
  const bake::Subject subject{rest, file.moving};
  file.fingerprint = bake::fingerprint_of(subject, environment_hash(stage.settings()));
  const auto progress = [&](std::uint32_t done, std::uint32_t total) {
    if (std::chrono::steady_clock::now() > deadline)
      fail(ErrorCode::device, "timed out at {}% of the bake", 100 * done / total);
    if (observer.progress) observer.progress(done, total);
  };
  const auto [light, statistics] = bake::bake(subject, environment_of(stage.settings(), resources), chosen, progress);
  file.light = light;
  bake::save(output, file);

  return {{"path", output.string()},
          {"size", {light.size.x, light.size.y}},
          {"texel_size", statistics.texel_size},
          {"counters",
           {{"triangles", statistics.triangles},
            {"charts", statistics.charts},
            {"texels", statistics.texels},
            {"lights", light.lamps.size()},
            {"primitives_from_uv1", statistics.from_second_uvs},
            {"primitives_unwrapped", statistics.unwrapped},
            {"moving_nodes", file.moving.size()}}},
          {"warnings", warnings_of(subject, statistics)}};
}

void load_lightmap(const Settings& settings, scene::Scene& scene) {
  const Blob bytes = with_context("--lightmap", [&] { return read_file(settings.lightmap); });
  const Hash environment = environment_hash(settings);
  with_context(settings.lightmap, [&] { bake::apply(bake::decode(bytes), environment, scene); });
}

}  // namespace tripod::host
