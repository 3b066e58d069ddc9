add_executable(tripod_precompiler main.cpp)
target_link_libraries(tripod_precompiler PRIVATE tripod_render)
tripod_compile_options(tripod_precompiler)
set_target_properties(tripod_precompiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(table ${CMAKE_CURRENT_BINARY_DIR}/table.bin)
set(cache ${CMAKE_CURRENT_BINARY_DIR}/cache)
add_custom_command(
  OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${cache}
  COMMAND ${CMAKE_COMMAND} -E env TRIPOD_CACHE_DIR=${cache} --unset=TRIPOD_CACHE_MB $<TARGET_FILE:tripod_precompiler> ${table}
  DEPENDS tripod_precompiler
  COMMENT "Compiling the common kernels"
  VERBATIM)

add_library(tripod_precompile STATIC table.cpp ${table})
target_include_directories(tripod_precompile PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
tripod_compile_options(tripod_precompile)
set_source_files_properties(table.cpp PROPERTIES OBJECT_DEPENDS ${table} COMPILE_DEFINITIONS "TRIPOD_TABLE_FILE=\"${table}\"")
