#pragma once

#include "suite/golden/suite.hpp"

namespace tripod::suite {

/// Sets each case's file_stem. It follows from the name alone, unless an earlier name differs only in letter case.
void assign_file_stems(std::span<Case> cases);

/// STEM.PASS.EXT, or for a frame of a strip STEM.PASS@0030.EXT.
std::string golden_name(const Case& test, const KeptPass& pass, std::uint32_t frame);

/// The images in the suite's goldens folder that none of its cases uses.
std::vector<std::filesystem::path> find_orphans(const Suite& suite);

}  // namespace tripod::suite
