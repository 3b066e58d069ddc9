#include "base/confinement.hpp"

#include "base/error.hpp"
#include "base/file.hpp"

namespace tripod {
namespace {

std::filesystem::path confining_root;
thread_local int exemptions = 0;

}  // namespace

void confine_files_to(const std::filesystem::path& root) { confining_root = std::filesystem::canonical(root); }

void check_reachable(const std::filesystem::path& path) {
  if (confining_root.empty() || exemptions > 0 || is_inside(path, confining_root)) return;
  fail("{}: it does not lie under the server's --root, {}", path.string(), confining_root.string());
}

OwnFiles::OwnFiles() { ++exemptions; }
OwnFiles::~OwnFiles() { --exemptions; }

}  // namespace tripod
