pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua>=5.5)
tripod_layer(script PUBLIC tripod_scene tripod_graph PRIVATE tripod_sim PkgConfig::lua)

tripod_embed(tripod_script script_source . sandbox.lua)
file(GLOB_RECURSE features CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/features/*.lua ${PROJECT_SOURCE_DIR}/features/*.glsl)
list(FILTER features EXCLUDE REGEX /features/types/)
tripod_embed(tripod_script shipped_feature ${PROJECT_SOURCE_DIR}/features ${features})

# A shipped feature is a Lua file at the top of features/.
file(GLOB names RELATIVE ${PROJECT_SOURCE_DIR}/features ${PROJECT_SOURCE_DIR}/features/*.lua)
list(TRANSFORM names REPLACE "(.*)\\.lua" "\"\\1\"")
list(JOIN names "," names)
set_source_files_properties(features.cpp PROPERTIES COMPILE_DEFINITIONS "TRIPOD_FEATURE_NAMES=${names}")
