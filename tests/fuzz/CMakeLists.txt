# One libFuzzer program per file: NAME.cpp becomes fuzz_NAME. They need Clang and the flags of the "fuzz" preset.
file(GLOB harnesses CONFIGURE_DEPENDS *.cpp)
foreach(harness ${harnesses})
  cmake_path(GET harness STEM name)
  add_executable(fuzz_${name} ${harness})
  target_link_libraries(fuzz_${name} PRIVATE tripod_scene)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  tripod_compile_options(fuzz_${name})
endforeach()
