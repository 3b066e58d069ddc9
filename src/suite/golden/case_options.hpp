#pragma once

#include "suite/golden/field.hpp"
#include "suite/golden/suite.hpp"

namespace tripod::suite {

/// The request options that a suite file may set.
std::span<const std::string_view> case_option_names();

/// A path of the suite file, which lies in `folder`.
std::filesystem::path read_path(const Field& value, const std::filesystem::path& folder);

/// Sets one of case_option_names(); null removes it.
void set_option(Case& test, std::string_view name, const Field& value, const std::filesystem::path& folder);

/// Removes each of the `inherited` options that cannot stand with one set since, as `orbit` cannot with `eye`.
void drop_overruled(Options& options, const Options& inherited);

}  // namespace tripod::suite
