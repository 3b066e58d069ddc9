# tripod::tripod: every layer behind the public headers, as one shared library, so that a program which links it needs
# none of Tripod's dependencies at build time. The command links the layers directly, which starts sooner.
add_library(tripod_library SHARED $<TARGET_OBJECTS:tripod_application>)
add_library(tripod::tripod ALIAS tripod_library)

foreach(layer IN LISTS layers)
  set_property(TARGET tripod_library PROPERTY LINK_LIBRARY_OVERRIDE_tripod_${layer} WHOLE_ARCHIVE)
endforeach()
target_link_libraries(tripod_library PRIVATE tripod_application)
target_include_directories(tripod_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(tripod_library INTERFACE cxx_std_20)

# Header-only libraries stay private, so that a program may use other versions of them.
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(tripod_library PRIVATE LINKER:--version-script=${exports})
set_target_properties(
  tripod_library
  PROPERTIES OUTPUT_NAME tripod
             EXPORT_NAME tripod
             VERSION ${PROJECT_VERSION}
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
             LINK_DEPENDS ${exports})
