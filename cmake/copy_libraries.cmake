# The install step behind tripod_install_libraries(), which sets `program`, `opened`, `destination` and `strip`.
cmake_policy(VERSION 3.28...4.4)

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} MODULES ${opened} RESOLVED_DEPENDENCIES_VAR linked
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|mvec|pthread|resolv|rt|util)\\.so")

set(folder "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${destination}")
file(MAKE_DIRECTORY "${folder}")
foreach(library IN LISTS opened linked)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE "${library}" "${folder}/${name}")
  if(CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND "${strip}" --strip-unneeded "${folder}/${name}" COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()
