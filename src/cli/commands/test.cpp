#include <set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "host/json.hpp"
#include "suite/golden/run.hpp"

namespace tripod::cli {
namespace {

/// Cases that share a scene share its warnings, so each is told once.
void print_case(const suite::CaseResult& test, std::set<std::string>& warned) {
  print_line(formatted("{:7} {}", suite::name_of(test.status()), test.name));
  for (const std::string& line : suite::describe(test)) print_line("        " + line);
  std::fflush(stdout);
  for (const std::string& warning : test.warnings) {
    if (warned.insert(warning).second) log_line(formatted("warning: {}: {}", test.name, warning));
  }
}

suite::RunOptions options_of(const Arguments& arguments) {
  const std::string shard = arguments.find("shard").value_or("1/1");
  suite::RunOptions options{.shard = with_context("--shard " + shard, [&] { return suite::parse_shard(shard); }),
                            .update = arguments.find("update") == "true",
                            .goldens = arguments.find("goldens").value_or(""),
                            .tolerance = arguments.find("tolerance"),
                            .output = arguments.find("output").value_or(""),
                            .keep_exhibits = arguments.find("html").has_value(),
                            .flags = arguments.flags};
  if (!arguments.json) options.on_case = std::bind_back(print_case, std::set<std::string>());
  for (const auto& [name, value] : arguments.own) {
    if (name == "filter") options.filters.push_back(value);
  }
  return options;
}

/// Returns a warning for each.
std::vector<std::string> unset_stray_variables() {
  std::vector<std::string> warnings;
  for (const std::string& variable : suite::stray_variables()) {
    unsetenv(variable.c_str());
    warnings.push_back(variable + " is ignored: a suite's cases take their options from its file");
  }
  return warnings;
}

int list_cases(const suite::Suite& loaded, const suite::RunOptions& options, bool json) {
  std::vector<std::string> names;
  for (const suite::Case* test : suite::select_cases(loaded, options.filters, options.shard)) {
    if (!json) print_line(test->name);
    names.push_back(test->name);
  }
  if (json) print_json({{"cases", names}});
  return 0;
}

int run_test(const Arguments& arguments) {
  const std::vector<std::string> ignored = unset_stray_variables();
  const suite::RunOptions options = options_of(arguments);
  suite::Suite loaded = suite::load_suite(arguments.positionals.front());
  if (arguments.find("list") == "true") return list_cases(loaded, options, arguments.json);
  for (const char* report : {"junit", "html"}) {
    if (const auto path = arguments.find(report); path && is_inside(*path, loaded.file))
      fail("--{} {}: that is the suite itself", report, *path);
  }

  Session session;
  suite::SuiteResult result = suite::run_suite(session, std::move(loaded), options);
  result.warnings.append_range(ignored);
  for (const std::string& warning : result.warnings) log_line("warning: " + warning);
  if (const auto path = arguments.find("junit")) write_file(*path, bytes_of(suite::to_junit(result)));
  if (const auto path = arguments.find("html")) write_file(*path, bytes_of(suite::to_html(result)));
  if (arguments.json) {
    print_json(suite::json_of(result));
  } else {
    for (const std::filesystem::path& orphan : result.orphans) print_line("orphan  " + orphan.string());
    print_line(suite::summary_of(result));
  }
  return result.exit_code();
}

}  // namespace

Command test_command() {
  return {.name = "test",
          .summary = "Run a suite of golden images and assertions, on the software device unless told otherwise",
          .examples =
              "  tripod test suite.json --update\n"
              "  tripod test suite.json --html report.html\n"
              "  tripod test suite.json --shard 2/4 --junit results.xml",
          .positionals = {{"SUITE", "The suite's JSON file."}},
          .options = {{"update", "", "", "", "Write the goldens that are missing or have changed. Deletes nothing."},
                      {"filter", "", "NAME|TEXT|GLOB", "", "Run only the cases that match; may be repeated."},
                      {"shard", "", "I/N", "", "Run every Nth case, starting with the Ith; I counts from 1."},
                      {"list", "", "", "", "Name the cases, and run nothing."},
                      {"goldens", "", "FOLDER", "", "Use this folder of goldens in place of the suite's."},
                      {"tolerance", "", "PRESET|LIMITS", "", "Use this tolerance in place of each case's."},
                      {"html", "", "FILE", "", "Write a report that needs no other file."},
                      {"junit", "", "FILE", "", "Write JUnit XML."},
                      {"output", "", "FOLDER", "", "Write each failed image to actual/, and its heat map to diff/."}},
          .request_options = {"device", "workers", "timeout", "validate"},
          .run = run_test};
}

}  // namespace tripod::cli
