# tripod_compile_options(TARGET): the flags all of Tripod's code is built with.
# Without contraction, host arithmetic gives the same bits on every x86-64 processor.
function(tripod_compile_options target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                                           -fno-math-errno -fno-semantic-interposition)
endfunction()

# tripod_layer(NAME [PUBLIC libs...] [PRIVATE libs...]): the library tripod_NAME, from the sources under this folder.
function(tripod_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(tripod_${name} STATIC ${sources})
  target_include_directories(tripod_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(tripod_${name} ${ARGN})
  tripod_compile_options(tripod_${name})
endfunction()
