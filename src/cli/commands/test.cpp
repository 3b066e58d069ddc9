#include <set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/jobs.hpp"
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
  for (const auto& [name, value] : arguments.own) {
    if (name == "filter") options.filters.push_back(value);
  }
  return options;
}

/// Hides the variables that would override a suite's cases, while it lives.
class HiddenVariables {
 public:
  HiddenVariables() {
    for (const std::string& name : suite::stray_variables()) {
      values_.emplace_back(name, std::getenv(name.c_str()));
      unsetenv(name.c_str());
    }
  }
  HiddenVariables(const HiddenVariables&) = delete;
  HiddenVariables& operator=(const HiddenVariables&) = delete;
  ~HiddenVariables() {
    for (const auto& [name, value] : values_) setenv(name.c_str(), value.c_str(), 1);
  }

  void warn(std::vector<std::string>& warnings) const {
    for (const auto& [name, value] : values_)
      warnings.push_back(name + " is ignored: a suite's cases take their options from its file");
  }

 private:
  Options values_;
};

void print_names(const host::Json& json) {
  for (const host::Json& name : json["cases"]) print_line(name.get<std::string>());
}

int run_test(const Arguments& arguments) {
  if (arguments.find("list") == "true") {
    (arguments.json ? print_json : print_names)(list_cases(arguments));
    return 0;
  }
  Session session;
  std::set<std::string> warned;
  const suite::SuiteResult result = run_cases(arguments, session, [&](const suite::CaseResult& test) {
    if (!arguments.json) print_case(test, warned);
  });
  for (const std::string& warning : result.warnings) log_line("warning: " + warning);
  if (arguments.json) {
    print_json(suite::json_of(result));
  } else {
    for (const std::filesystem::path& orphan : result.orphans) print_line("orphan  " + orphan.string());
    print_line(suite::summary_of(result));
  }
  return result.exit_code();
}

}  // namespace

host::Json list_cases(const Arguments& arguments) {
  const HiddenVariables hidden;
  const suite::RunOptions options = options_of(arguments);
  const suite::Suite loaded = suite::load_suite(arguments.positionals.front());
  std::vector<std::string> names;
  for (const suite::Case* test : suite::select_cases(loaded, options.filters, options.shard))
    names.push_back(test->name);
  return {{"cases", names}};
}

suite::SuiteResult run_cases(const Arguments& arguments, Session& session,
                             std::function<void(const suite::CaseResult&)> on_case) {
  const HiddenVariables hidden;
  suite::RunOptions options = options_of(arguments);
  options.on_case = std::move(on_case);
  suite::Suite loaded = suite::load_suite(arguments.positionals.front());
  for (const char* report : {"junit", "html"}) {
    if (const auto path = arguments.find(report); path && is_inside(*path, loaded.file))
      fail("--{} {}: that is the suite itself", report, *path);
  }

  suite::SuiteResult result = suite::run_suite(session, std::move(loaded), options);
  hidden.warn(result.warnings);
  if (const auto path = arguments.find("junit")) write_file(*path, bytes_of(suite::to_junit(result)));
  if (const auto path = arguments.find("html")) write_file(*path, bytes_of(suite::to_html(result)));
  return result;
}

Command test_command() {
  return {.name = "test",
          .summary = "Run a suite of golden images and assertions, on the software device unless told otherwise",
          .examples =
              "  tripod test suite.json --update\n"
              "  tripod test suite.json --html report.html\n"
              "  tripod test suite.json --shard 2/4 --junit results.xml",
          .positionals = {{"SUITE", "The suite's JSON file."}},
          .options = {{"update", "", "", "", "Write the goldens that are missing or have changed. Deletes nothing."},
                      {"filter", "", "NAME|TEXT|GLOB", "", "Run only the cases that match; may be repeated.", true},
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
