find_package(Python 3.13 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 2.12 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(tripod_python NB_SUPPRESS_WARNINGS ${sources})
# nanobind's own sources are not for `make tidy`.
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(tripod_python PRIVATE tripod_suite)
tripod_compile_options(tripod_python)
# The layers' symbols stay private, so that none clashes with another module's.
target_link_options(tripod_python PRIVATE LINKER:--exclude-libs,ALL)
# The module opens the Vulkan loader and the shader compiler through its own search path.
set_target_properties(tripod_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH_USE_LINK_PATH ON
                                               LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tripod)

# With links to the sources beside the module, this build folder can go on PYTHONPATH.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py tripod/*.py tripod/*.pyi tripod/py.typed)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tripod)
foreach(name IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  cmake_path(GET name PARENT_PATH folder)
  if(NOT folder)
    set(folder .)
  endif()
  install(FILES ${name} DESTINATION "${folder}" COMPONENT python EXCLUDE_FROM_ALL)
endforeach()
install(TARGETS tripod_python LIBRARY DESTINATION tripod COMPONENT python EXCLUDE_FROM_ALL)
