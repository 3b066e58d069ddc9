#include <algorithm>
#include <ranges>
#include <set>

#include "base/file.hpp"
#include "base/format.hpp"
#include "suite/golden/case_options.hpp"
#include "suite/golden/glob.hpp"
#include "suite/golden/golden_files.hpp"

namespace tripod::suite {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr std::size_t most_cases = 100'000;

constexpr std::string_view suite_keys[] = {"$schema", "version", "device", "goldens", "defaults", "cases"};
constexpr std::string_view case_keys[] = {"name",      "scene", "options", "matrix", "passes", "frames",
                                          "tolerance", "mask",  "region",  "band",   "golden", "assert"};
constexpr std::string_view assert_keys[] = {"counters",     "min_coverage",   "max_coverage",        "no_nan",
                                            "no_zfighting", "clean_schedule", "no_validation_errors"};

/// An entry of `cases`, or `defaults`, before it is expanded.
struct Draft {
  Case test;
  std::optional<Field> scenes;
  std::optional<Field> matrix;
};

std::vector<std::pair<std::string, Field>> options_in(const Field& object) {
  if (object.find("device")) object.refuse("a suite has one device: give \"device\" beside \"version\"");
  object.allow_only(case_option_names(), "option");
  return object.members();
}

void read_assertions(const Field& object, Case& test) {
  object.allow_only(assert_keys);
  Assertions& assertions = test.assertions;
  if (const auto value = object.find("counters")) set_option(test, "assert", *value, {});
  if (const auto value = object.find("min_coverage")) assertions.min_coverage = value->fraction();
  if (const auto value = object.find("max_coverage")) assertions.max_coverage = value->fraction();
  if (const auto value = object.find("no_nan")) assertions.no_nan = value->flag();
  if (const auto value = object.find("no_zfighting")) assertions.no_zfighting = value->flag();
  if (const auto value = object.find("clean_schedule")) assertions.clean_schedule = value->flag();
  if (const auto value = object.find("no_validation_errors")) assertions.no_validation_errors = value->flag();
}

void read_criteria(const Field& entry, const fs::path& folder, Criteria& criteria) {
  if (const auto value = entry.find("tolerance")) criteria.tolerance = value->parsed(parse_tolerance);
  if (const auto value = entry.find("mask")) criteria.mask = read_path(*value, folder);
  if (const auto value = entry.find("region")) criteria.region = value->parsed(parse_region);
  if (const auto value = entry.find("band")) criteria.band = value->parsed(parse_band);
}

Draft read_draft(const Field& entry, Draft draft, const fs::path& folder) {
  for (const auto& [key, value] : entry.members()) {
    if (!std::ranges::contains(case_keys, key) && std::ranges::contains(case_option_names(), key))
      value.refuse("this is an option: put it in \"options\"");
  }
  entry.allow_only(case_keys);
  Case& test = draft.test;
  const Options inherited = test.options;
  if (const auto value = entry.find("name")) test.name = value->text();
  if (const auto value = entry.find("scene")) draft.scenes = value;
  if (const auto value = entry.find("matrix")) draft.matrix = value;
  if (const auto value = entry.find("golden")) test.has_goldens = value->flag();
  if (const auto object = entry.find("options")) {
    for (const auto& [name, value] : options_in(*object)) set_option(test, name, value, folder);
  }
  if (const auto value = entry.find("passes")) set_option(test, "pass", *value, folder);
  if (const auto value = entry.find("frames")) {
    if (value->json().is_array()) value->refuse("expected a count, or a strip such as \"0-30/10\"");
    set_option(test, value->typed().contains('-') ? "strip" : "frames", *value, folder);
  }
  if (const auto value = entry.find("assert")) read_assertions(*value, test);
  read_criteria(entry, folder, test.criteria);
  drop_overruled(test.options, inherited);
  return draft;
}

void check_count(std::size_t cases, const Field& where) {
  if (cases > most_cases) where.refuse(formatted("this makes more than {} cases", most_cases));
}

/// A glob that matches nothing stays as it is, and so makes a case that fails by itself.
std::vector<Case> for_each_scene(const Draft& draft, const fs::path& folder) {
  std::vector<Case> cases;
  const auto add = [&](const fs::path& scene, fs::path label, bool is_alone) {
    Case& test = cases.emplace_back(draft.test);
    test.scene = scene;
    if (test.name.empty() || !is_alone)
      test.name += (test.name.empty() ? "" : "/") + label.replace_extension().string();
  };
  for (const Field& item : draft.scenes->items()) {
    const fs::path typed = read_path(item, {});
    std::error_code absent;
    const auto matches = fs::exists(folder / typed, absent) ? std::vector<GlobMatch>() : expand_glob(folder, typed);
    if (matches.empty()) add(folder / typed, typed.filename(), !draft.scenes->json().is_array());
    for (const GlobMatch& match : matches) add(match.path, match.tail, false);
  }
  return cases;
}

std::vector<Case> for_each_value(const std::vector<Case>& cases, const std::string& option, const Field& values,
                                 const fs::path& folder) {
  const std::vector<Field> items = values.items();
  check_count(cases.size() * items.size(), values);
  std::vector<Case> crossed;
  for (const Case& base : cases) {
    for (const Field& value : items) {
      Case& test = crossed.emplace_back(base);
      set_option(test, option, value, folder);
      drop_overruled(test.options, base.options);
      test.name += formatted("/{}={}", option, value.json().is_null() ? "default" : value.typed());
    }
  }
  return crossed;
}

std::vector<Case> expand(const Field& entry, const Draft& defaults, const fs::path& folder) {
  const Draft draft = read_draft(entry, defaults, folder);
  if (!draft.scenes) entry.refuse("it needs a \"scene\"");
  std::vector<Case> cases = for_each_scene(draft, folder);
  if (draft.matrix) {
    for (const auto& [option, values] : options_in(*draft.matrix))
      cases = for_each_value(cases, option, values, folder);
  }
  for (Case& test : cases) {
    const auto settings =
        with_context(entry.place(), [&] { return host::resolve_settings({.options = test.options}); });
    if (std::ranges::contains(test.options | std::views::keys, "strip")) test.strip = settings.strip;
  }
  return cases;
}

Draft read_defaults(const Field& root, const fs::path& folder) {
  Draft built_in{.test = {.passes = {{"final", ".png"}}}};
  const auto defaults = root.find("defaults");
  if (!defaults) return built_in;
  if (const auto name = defaults->find("name")) name->refuse("only a case has a name");
  return read_draft(*defaults, built_in, folder);
}

Suite read_suite(const Field& root, const fs::path& file) {
  const auto version = root.find("version");
  if (version && version->json() != format_version)
    version->refuse(formatted("this Tripod reads version {}, not {}", format_version, host::dump(version->json())));
  root.allow_only(suite_keys);
  const auto entries = root.find("cases"), goldens = root.find("goldens"), device = root.find("device");
  if (!version || !entries) fail(R"(a suite needs "version": {} and a list of "cases")", format_version);

  const fs::path folder = file.parent_path();
  Suite suite{.file = file,
              .goldens = goldens ? read_path(*goldens, folder) : folder / "goldens" / file.stem(),
              .device = device ? device->typed() : "software"};
  const Draft defaults = read_defaults(root, folder);
  std::set<std::string> names;
  for (const Field& entry : entries->items()) {
    for (Case& test : expand(entry, defaults, folder)) {
      if (!names.insert(test.name).second)
        entry.refuse(formatted("two cases are named {:?}; give each its own \"name\"", test.name));
      suite.cases.push_back(std::move(test));
    }
    check_count(suite.cases.size(), entry);
  }
  assign_file_stems(suite.cases);
  return suite;
}

}  // namespace

Suite load_suite(const fs::path& file) {
  if (const auto stray = stray_variables(); !stray.empty())
    fail("{} is set, and would override every case of the suite; unset it", stray.front());
  const Blob text = read_file(file);
  return with_context(file.string(), [&] {
    const host::Json json = parse_suite_text(text_of(text));
    return read_suite(Field(json), file);
  });
}

}  // namespace tripod::suite
