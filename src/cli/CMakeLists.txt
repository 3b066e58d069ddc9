find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tripod ${sources})
target_link_libraries(tripod PRIVATE tripod_host CLI11::CLI11 indicators::indicators)
tripod_compile_options(tripod)
# Nothing in this folder is hot, and optimising its header-only libraries is a large part of a clean build.
target_compile_options(tripod PRIVATE -O0)
