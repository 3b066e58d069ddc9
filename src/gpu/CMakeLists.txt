find_package(VulkanHeaders REQUIRED)
pkg_check_modules(shaderc REQUIRED IMPORTED_TARGET shaderc)
# The loader is opened at run time, so that a job with no device never loads Vulkan.
tripod_layer(gpu PUBLIC tripod_base Vulkan::Headers PRIVATE PkgConfig::shaderc ${CMAKE_DL_LIBS})

file(STRINGS ${PROJECT_SOURCE_DIR}/environment.yml pin REGEX "mesa-lavapipe=")
string(REGEX REPLACE ".*=" "" pin "${pin}")
target_compile_definitions(tripod_gpu PRIVATE TRIPOD_LAVAPIPE_VERSION="${pin}" TRIPOD_SHADERC_VERSION="${shaderc_VERSION}")
