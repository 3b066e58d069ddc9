#include "suite/noise.hpp"

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/json.hpp"
#include "host/values.hpp"
#include "suite/diff.hpp"

namespace tripod::cli {
namespace {

constexpr std::string_view default_runs = "5";

suite::NoiseOptions options_of(const Arguments& arguments) {
  suite::NoiseOptions options{.program = "/proc/self/exe"};
  options.runs = with_context(
      "--runs", [&] { return host::parse_count(arguments.find("runs").value_or(std::string(default_runs))); });
  options.region = with_context("--region", [&] { return arguments.find("region").transform(suite::parse_region); });
  options.band = with_context("--band", [&] { return arguments.find("band").transform(suite::parse_band); });
  return options;
}

void print_noise(const suite::Noise& noise) {
  print_line(formatted("distinct pictures: {} in {} runs", noise.distinct, noise.hashes.size()));
  print_line(
      formatted("changed pixels: {} in the closest pair, {} in the furthest", noise.closest_pair, noise.furthest_pair));
  for (const suite::Spread& spread : noise.spreads) {
    print_line(formatted("{}: {:.7g} to {:.7g}, spread {:.7g}", spread.name, spread.least(), spread.most(),
                         spread.most() - spread.least()));
  }
}

int measure(const Arguments& arguments) {
  const suite::Noise noise =
      suite::measure_noise(arguments.scene_request(), options_of(arguments), console_observer("run"));
  for (const std::string& warning : noise.first.warnings) log_line("warning: " + warning);
  arguments.json ? print_json(suite::json_of(noise)) : print_noise(noise);
  return exit_code_of(noise.first.failure);
}

}  // namespace

Command noise_command() {
  return {
      .name = "noise",
      .summary = "Capture in several processes, and measure how the pictures differ",
      .examples =
          "  tripod noise room.glb --runs 10\n  tripod noise room.glb --aa taa --frames 32 --region 0,0,200,100 --band "
          "200,255",
      .positionals = {scene_positional},
      .options = {{.name = "runs", .value = "N", .default_value = default_runs, .help = "How many processes to run."},
                  {.name = "region", .value = "X,Y,W,H", .help = "Also measure this rectangle's mean."},
                  {.name = "band", .value = "LOW,HIGH", .help = "Also count the pixels of this brightness, of 255."}},
      .request_options = scene_options_and({"pass", "allow-empty", "Settling"}),
      .run = measure};
}

}  // namespace tripod::cli
