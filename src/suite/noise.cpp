#include "suite/noise.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <ranges>

#include "base/error.hpp"
#include "base/file.hpp"
#include "host/json.hpp"
#include "host/settings.hpp"
#include "image/statistics.hpp"

namespace tripod::suite {
namespace {

namespace fs = std::filesystem;
using host::Json;

/// Every pair of distinct pictures is compared.
constexpr std::uint32_t most_runs = 100;

class ScratchFolder {
 public:
  ScratchFolder() : path_(fs::temp_directory_path() / "tripod-noise-XXXXXX") {
    if (!mkdtemp(path_.data())) fail("{}: cannot write: {}", path_, std::strerror(errno));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  std::string operator/(std::string_view name) const { return fs::path(path_) / name; }

 private:
  std::string path_;
};

/// Runs a program with its standard output in a file, and returns its wait status. It does not outlive this process.
int run_process(std::vector<std::string> words, const std::string& output) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    execv(argv[0], argv.data());
    _exit(127);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) fail("cannot run {}: {}", words[0], std::strerror(errno));
  return status;
}

/// Returns the capture's report.
Json capture_apart(const Request& request, const fs::path& program, const ScratchFolder& folder) {
  std::vector<std::string> words{program, "capture", "--json"};
  for (const Options* options : {&request.options, &request.flags}) {
    for (const auto& [name, value] : *options) words.push_back(formatted("--{}={}", name, value));
  }
  words.insert(words.end(), {"--output", folder / "picture.png", "--", request.scene});
  const int status = run_process(std::move(words), folder / "report.json");
  if (WIFSIGNALED(status)) fail(ErrorCode::device, "the process was ended by signal {}", WTERMSIG(status));
  Json report = Json::parse(text_of(read_file(folder / "report.json")), nullptr, false);
  if (!report.is_object())
    fail(ErrorCode::device, "the process ended with status {} and no report", WEXITSTATUS(status));
  if (report.contains("error"))
    fail(report["error"]["code"].get<ErrorCode>(), "{}", report["error"]["message"].get<std::string>());
  return report;
}

Report summary_of(const Json& report) {
  const Json& device = report["device"];
  return {.device = {device["name"], device["kind"], device["driver"]},
          .frames = report["frames"],
          .warnings = report["warnings"]};
}

void add_measurements(const Image& picture, const NoiseOptions& options, std::vector<Spread>& spreads) {
  const auto add = [&](const char* name, double value) {
    auto spread = std::ranges::find(spreads, name, &Spread::name);
    if (spread == spreads.end()) spread = spreads.insert(spread, {name});
    spread->values.push_back(value);
  };
  add("frame_mean", image::mean_level(picture));
  if (options.region) add("region_mean", image::mean_level(picture, options.region));
  if (options.band) add("band_count", static_cast<double>(image::band_count(picture, *options.band, options.region)));
}

}  // namespace

double Spread::least() const { return std::ranges::min(values); }
double Spread::most() const { return std::ranges::max(values); }

Noise measure_noise(const Request& request, const NoiseOptions& options, const Observer& observer) {
  if (options.runs < 2 || options.runs > most_runs) fail("--runs {}: it must be from 2 to {}", options.runs, most_runs);
  const host::Settings settings = host::resolve_settings(request);
  if (settings.strip.count() > 1 || settings.passes.size() > 1)
    fail("noise compares one picture: name one pass and one frame");
  const ScratchFolder folder;
  Noise noise;
  std::vector<Image> distinct;
  std::vector<std::uint64_t> pairs;
  for (std::uint32_t run = 1; run <= options.runs; ++run) {
    const Json report =
        with_context(formatted("run {}", run), [&] { return capture_apart(request, options.program, folder); });
    if (run == 1) noise.first = summary_of(report);
    const Json& captures = report["captures"];
    const std::string hash =
        (*std::ranges::find_if(captures, [](const Json& capture) { return !capture.contains("name"); }))["hash"];
    Image picture = load_image(folder / "picture.png");
    add_measurements(picture, options, noise.spreads);
    if (std::ranges::contains(noise.hashes, hash)) {
      pairs.push_back(0);
    } else {
      for (const Image& other : distinct) pairs.push_back(compare_images(other, picture).changed_pixels);
      distinct.push_back(std::move(picture));
    }
    noise.hashes.push_back(hash);
    if (observer.progress) observer.progress(run, options.runs);
  }
  noise.distinct = distinct.size();
  noise.closest_pair = std::ranges::min(pairs);
  noise.furthest_pair = std::ranges::max(pairs);
  if (noise.distinct > 1)
    noise.first.failure.emplace(ErrorCode::check_failed,
                                formatted("{} runs gave {} different pictures", options.runs, noise.distinct));
  return noise;
}

Json json_of(const Noise& noise) {
  Json json{{"device", host::json_of(noise.first.device)},
            {"frames", noise.first.frames},
            {"runs", noise.hashes.size()},
            {"distinct", noise.distinct},
            {"changed_pixels", {{"closest", noise.closest_pair}, {"furthest", noise.furthest_pair}}}};
  for (const Spread& spread : noise.spreads)
    json[spread.name] = {{"min", spread.least()}, {"max", spread.most()}, {"spread", spread.most() - spread.least()}};
  json["hashes"] = noise.hashes;
  json["warnings"] = noise.first.warnings;
  if (noise.first.failure) json["error"] = host::json_of(*noise.first.failure);
  return json;
}

}  // namespace tripod::suite
