# An installation holds every library it needs but glibc, so it can be moved to any folder of any machine.
# The component "command" is installed by default; "validation" and "software" only when asked for.

# tripod_install_libraries(COMPONENT [EXCLUDE_FROM_ALL] [NEEDED_BY program] [OPENED libraries...]): copies into lib/
# the libraries that are opened at run time, and all that they or the program link to.
function(tripod_install_libraries component)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" NEEDED_BY OPENED)
  install(CODE "set(program \"${arg_NEEDED_BY}\")
                set(opened \"${arg_OPENED}\")
                set(strip \"${CMAKE_STRIP}\")
                set(CMAKE_GET_RUNTIME_DEPENDENCIES_COMMAND \"${CMAKE_OBJDUMP}\")
                include(\"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/copy_libraries.cmake\")"
          COMPONENT ${component} ${arg_UNPARSED_ARGUMENTS})
endfunction()

find_file(TRIPOD_VULKAN_LOADER libvulkan.so.1 PATH_SUFFIXES lib REQUIRED)
cmake_path(GET TRIPOD_VULKAN_LOADER PARENT_PATH vulkan_folder)

set_target_properties(tripod PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS tripod DESTINATION bin COMPONENT command)
# The environment's compiler appends its own library folder to every search path.
install(CODE [[file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/tripod" NEW_RPATH "$ORIGIN/../lib")]]
        COMPONENT command)
install(FILES LICENSE DESTINATION share/doc/tripod COMPONENT command)
tripod_install_libraries(command NEEDED_BY $<TARGET_FILE:tripod> OPENED ${TRIPOD_VULKAN_LOADER}
                         ${shaderc_LIBDIR}/libshaderc.so.1)

install(FILES ${vulkan_folder}/../share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
        DESTINATION share/vulkan/explicit_layer.d COMPONENT validation EXCLUDE_FROM_ALL)
tripod_install_libraries(validation EXCLUDE_FROM_ALL OPENED ${vulkan_folder}/libVkLayer_khronos_validation.so)

tripod_install_libraries(software EXCLUDE_FROM_ALL OPENED ${vulkan_folder}/libvulkan_lvp.so)
