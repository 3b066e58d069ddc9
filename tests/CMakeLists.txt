find_package(GTest REQUIRED)

# One program per layer: tests/NAME/*.cpp against tripod_NAME.
foreach(layer base image scene)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(${layer}_tests ${sources})
    target_include_directories(${layer}_tests PRIVATE .)
    target_link_libraries(${layer}_tests PRIVATE tripod_${layer} GTest::gtest_main GTest::gmock)
    target_compile_options(${layer}_tests PRIVATE -O0)
    tripod_compile_options(${layer}_tests)
    add_test(NAME ${layer} COMMAND ${layer}_tests)
  endif()
endforeach()
