#include "suite/diff.hpp"

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/jobs.hpp"
#include "host/json.hpp"

namespace tripod::cli {
namespace {

suite::Criteria criteria_of(const Arguments& arguments) {
  suite::Criteria criteria{.tolerance = parse_tolerance(arguments.find("tolerance").value_or("exact")),
                           .mask = arguments.find("mask").value_or(""),
                           .flip = arguments.find("flip") == "true"};
  if (const auto text = arguments.find("region"))
    criteria.region = with_context("--region " + *text, [&] { return suite::parse_region(*text); });
  if (const auto text = arguments.find("band"))
    criteria.band = with_context("--band " + *text, [&] { return suite::parse_band(*text); });
  return criteria;
}

int run_diff(const Arguments& arguments) {
  const suite::DiffResult result = compare_paths(arguments);
  if (arguments.json) {
    print_json(suite::json_of(result));
  } else {
    for (const std::string& line : suite::describe(result)) print_line(line);
  }
  return result.passed() ? 0 : static_cast<int>(ErrorCode::check_failed);
}

}  // namespace

suite::DiffResult compare_paths(const Arguments& arguments) {
  return suite::diff_paths(arguments.positionals[0], arguments.positionals[1], criteria_of(arguments),
                           arguments.find("output").value_or(""));
}

Command diff_command() {
  return {
      .name = "diff",
      .summary = "Compare two images, or two folders of them",
      .examples =
          "  tripod diff golden.png shot.png -o heat.png\n"
          "  tripod diff software.png gpu.png --tolerance cross-device\n"
          "  tripod diff before/ after/ -o changes/",
      .positionals = {{"A", "A PNG, JPEG, WebP, EXR or .npy file, or a folder."}, {"B", "The one to compare with it."}},
      .options = {{"output", "", "PATH", "", "Write a heat map of the changes; for folders, a folder of them."},
                  {"tolerance", "", "PRESET|LIMITS", "exact",
                   "exact, rounding or cross-device, and limits such as channel=2,share=0.1%,mean=0.5."},
                  {"flip", "", "", "", "Also measure LDR FLIP, and paint the heat map with it."},
                  {"mask", "", "FILE", "", "Compare only where this image is neither black nor transparent."},
                  {"region", "", "X,Y,W,H", "", "Compare only this rectangle."},
                  {"band", "", "LOW,HIGH", "", "Compare only pixels of this brightness, from 0 to 255."}},
      .run = run_diff};
}

}  // namespace tripod::cli
