# A project of its own. It uses an installed Tripod or, given -DTRIPOD_GIT=URL, builds one.
cmake_minimum_required(VERSION 3.28)
project(snapshot LANGUAGES CXX)

if(TRIPOD_GIT)
  include(FetchContent)
  FetchContent_Declare(tripod GIT_REPOSITORY ${TRIPOD_GIT} GIT_TAG main EXCLUDE_FROM_ALL)
  FetchContent_MakeAvailable(tripod)
else()
  find_package(tripod 0.2 REQUIRED)
endif()

add_executable(snapshot snapshot.cpp)
target_link_libraries(snapshot PRIVATE tripod::tripod)
