cmake_minimum_required(VERSION 3.28)
project(tripod VERSION 0.1.0 LANGUAGES CXX)

option(TRIPOD_BUILD_TESTS "Build Tripod's tests" ${PROJECT_IS_TOP_LEVEL})
option(TRIPOD_BUILD_PYTHON "Build the Python module" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(PkgConfig REQUIRED)
include(cmake/embed.cmake)
include(cmake/layers.cmake)

# A layer uses only those before it.
foreach(layer base image scene sim graph gpu render script host window suite cli)
  add_subdirectory(src/${layer})
endforeach()

add_subdirectory(examples/painter)

if(TRIPOD_BUILD_PYTHON)
  add_subdirectory(python)
endif()

include(cmake/install.cmake)

if(TRIPOD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
