# docs/installing.md lists the components. Unless a package manager supplies them, an installation holds every library
# it needs but glibc, so it can be moved to any folder of any machine. They lie under a prefix of their own, where
# they cannot stand in for the system's.
option(TRIPOD_INSTALL_DEPENDENCIES "Install copies of the libraries that Tripod needs" ON)
set(private_prefix lib/tripod)
set(dependencies lib)
if(TRIPOD_INSTALL_DEPENDENCIES)
  set(dependencies ${private_prefix}/lib)
endif()

# tripod_install_binary(TARGET FOLDER COMPONENT [arguments of install()...])
function(tripod_install_binary target folder component)
  # To leave room for a change of search path, CMake would pad the built file's with empty entries, and those mean the
  # working folder.
  set(search_path $ORIGIN/../${dependencies})
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${search_path}
                                             INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} ${ARGN} DESTINATION ${folder} COMPONENT ${component})
  # This takes the build's own folders off the path again.
  install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}/$<TARGET_FILE_NAME:${target}>\"
                     NEW_RPATH \"${search_path}\")"
          COMPONENT ${component})
endfunction()

# tripod_install_libraries(COMPONENT [EXCLUDE_FROM_ALL] [NEEDED_BY program] [OPENED libraries...]): copies the
# libraries that are opened at run time, and all that they or the program link to.
function(tripod_install_libraries component)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" NEEDED_BY OPENED)
  install(CODE "set(program \"${arg_NEEDED_BY}\")
                set(opened \"${arg_OPENED}\")
                set(destination \"${dependencies}\")
                set(strip \"${CMAKE_STRIP}\")
                set(CMAKE_GET_RUNTIME_DEPENDENCIES_COMMAND \"${CMAKE_OBJDUMP}\")
                include(\"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/copy_libraries.cmake\")"
          COMPONENT ${component} ${arg_UNPARSED_ARGUMENTS})
endfunction()

function(tripod_install_completion shell folder name)
  set(script ${PROJECT_BINARY_DIR}/completions/${name})
  install(CODE "file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/completions\")
                execute_process(COMMAND \"$<TARGET_FILE:tripod>\" completions ${shell} OUTPUT_FILE \"${script}\"
                                COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT command)
  install(FILES ${script} DESTINATION share/${folder} COMPONENT command)
endfunction()

tripod_install_binary(tripod bin command)
install(FILES LICENSE DESTINATION share/doc/tripod COMPONENT command)
install(DIRECTORY features DESTINATION share/tripod COMPONENT command)
install(FILES docs/suite.schema.json DESTINATION share/tripod COMPONENT command)
tripod_install_completion(bash bash-completion/completions tripod)
tripod_install_completion(zsh zsh/site-functions _tripod)
tripod_install_completion(fish fish/vendor_completions.d tripod.fish)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(tripodConfigVersion.cmake COMPATIBILITY SameMinorVersion)
tripod_install_binary(tripod_library lib library EXPORT tripod)
target_include_directories(tripod_library INTERFACE $<INSTALL_INTERFACE:include>)
install(DIRECTORY include/tripod DESTINATION include COMPONENT library)
install(EXPORT tripod FILE tripodConfig.cmake NAMESPACE tripod:: DESTINATION lib/cmake/tripod COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/tripodConfigVersion.cmake DESTINATION lib/cmake/tripod COMPONENT library)
# A process has one C++ runtime, and the one that a program's own compiler would give it may be too old.
target_link_libraries(tripod_library INTERFACE $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${dependencies}/libstdc++.so.6>)

if(NOT TRIPOD_INSTALL_DEPENDENCIES)
  return()
endif()

find_file(TRIPOD_VULKAN_LOADER libvulkan.so.1 PATH_SUFFIXES lib REQUIRED)
cmake_path(GET TRIPOD_VULKAN_LOADER PARENT_PATH vulkan_folder)
tripod_install_libraries(command NEEDED_BY $<TARGET_FILE:tripod> OPENED ${TRIPOD_VULKAN_LOADER}
                         ${shaderc_LIBDIR}/libshaderc.so.1 ${TRIPOD_EMBREE})

tripod_install_libraries(software OPENED ${vulkan_folder}/libvulkan_lvp.so)

install(FILES ${vulkan_folder}/../share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
        DESTINATION ${private_prefix}/share/vulkan/explicit_layer.d COMPONENT validation EXCLUDE_FROM_ALL)
tripod_install_libraries(validation EXCLUDE_FROM_ALL OPENED ${vulkan_folder}/libVkLayer_khronos_validation.so)
