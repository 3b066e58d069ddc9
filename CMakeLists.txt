cmake_minimum_required(VERSION 3.28)
project(tripod VERSION 0.2.1 LANGUAGES CXX)

option(TRIPOD_INSTALL "Give `cmake --install` the command and the library" ${PROJECT_IS_TOP_LEVEL})
option(TRIPOD_BUILD_EXAMPLES "Build Tripod's examples" ${PROJECT_IS_TOP_LEVEL})
option(TRIPOD_BUILD_TESTS "Build Tripod's tests" ${PROJECT_IS_TOP_LEVEL})
option(TRIPOD_BUILD_PYTHON "Build the Python module" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A parent project's fast mathematics would change the pixels.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-ffast-math|-Ofast")
  add_compile_options(-fno-fast-math)
endif()

find_package(PkgConfig REQUIRED)
include(cmake/embed.cmake)
include(cmake/layers.cmake)

# A layer uses only those before it.
set(layers base image scene bake sim graph gpu render precompile script host window suite mcp cli)
foreach(layer IN LISTS layers)
  add_subdirectory(src/${layer})
endforeach()

include(cmake/library.cmake)

if(TRIPOD_BUILD_EXAMPLES)
  add_subdirectory(examples/painter)
  # Tests build this one as the separate project that it is. Here it is where `make tidy` finds it.
  add_executable(snapshot EXCLUDE_FROM_ALL examples/library/snapshot.cpp)
  target_link_libraries(snapshot PRIVATE tripod::tripod)
endif()

if(TRIPOD_BUILD_PYTHON)
  add_subdirectory(python)
endif()

if(TRIPOD_INSTALL)
  include(cmake/install.cmake)
endif()

if(TRIPOD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
