# tripod_embed(TARGET FUNCTION BASE_DIR FILES...): compiles the files into the target, behind
#   std::optional<std::string_view> tripod::FUNCTION(std::string_view relative_path);
# which callers declare. FILES are absolute, or relative to BASE_DIR. A zero byte follows each text.
function(tripod_embed target function base_dir)
  cmake_path(ABSOLUTE_PATH base_dir NORMALIZE)
  set(paths)
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY ${base_dir} NORMALIZE)
    list(APPEND paths ${path})
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE_DIR=${base_dir} "-DPATHS=${paths}" -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding the files behind ${function}()"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# The build runs this same file as a script to write the source.
if(CMAKE_SCRIPT_MODE_FILE)
  set(lookups)
  foreach(path IN LISTS PATHS)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${BASE_DIR} OUTPUT_VARIABLE name)
    file(SIZE ${path} size)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND lookups "  if (path == \"${name}\") return std::string_view(\"${bytes}\", ${size});\n")
  endforeach()
  file(WRITE ${OUTPUT} "// NOLINTBEGIN\n#include <optional>\n#include <string_view>\nnamespace tripod {\n"
                       "std::optional<std::string_view> ${FUNCTION}(std::string_view path) {\n"
                       "${lookups}  return std::nullopt;\n}\n}\n// NOLINTEND\n")
endif()
