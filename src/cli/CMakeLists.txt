find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)

# What the command shares with programs that have a painter of their own.
set(shared application.cpp command_line.cpp console.cpp program.cpp watchdog.cpp)
add_library(tripod_application STATIC ${shared})
target_link_libraries(tripod_application PUBLIC tripod_window PRIVATE CLI11::CLI11 indicators::indicators)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${shared})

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
target_link_libraries(tripod PRIVATE tripod_application tripod_mcp)

# The shipped features' names, for --feature to complete.
file(GLOB features CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/features ${PROJECT_SOURCE_DIR}/features/*.lua)
list(TRANSFORM features REPLACE "\\.lua$" "")
list(JOIN features " " features)
set_source_files_properties(completion.cpp PROPERTIES COMPILE_DEFINITIONS "TRIPOD_FEATURE_WORDS=\"${features}\"")

# Nothing in this folder is hot, and optimising its header-only libraries is a large part of a clean build.
foreach(target tripod tripod_application)
  tripod_compile_options(${target})
  target_compile_options(${target} PRIVATE -O0)
endforeach()
