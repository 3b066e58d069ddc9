find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.cpp)
list(TRANSFORM names REPLACE "\\.cpp$" "_command()")
list(JOIN names ", " calls)
file(CONFIGURE OUTPUT all_commands.cpp CONTENT [[
#include "cli/command.hpp"
namespace tripod::cli {
Command @calls@;
std::vector<Command> all_commands() { return {@calls@}; }
}
]] @ONLY)

add_executable(tripod ${sources} ${CMAKE_CURRENT_BINARY_DIR}/all_commands.cpp)
target_link_libraries(tripod PRIVATE tripod_suite CLI11::CLI11 indicators::indicators)
tripod_compile_options(tripod)
# Nothing in this folder is hot, and optimising its header-only libraries is a large part of a clean build.
target_compile_options(tripod PRIVATE -O0)
