find_package(VulkanHeaders REQUIRED)
pkg_check_modules(shaderc REQUIRED shaderc)
# The loader and the shader compiler are opened at run time, so that a job which needs neither never loads them.
tripod_layer(gpu PUBLIC tripod_base Vulkan::Headers PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(tripod_gpu SYSTEM PRIVATE ${shaderc_INCLUDE_DIRS})

file(STRINGS ${PROJECT_SOURCE_DIR}/environment.yml pin REGEX "mesa-lavapipe=")
string(REGEX REPLACE ".*=" "" pin "${pin}")
target_compile_definitions(tripod_gpu PRIVATE TRIPOD_LAVAPIPE_VERSION="${pin}" TRIPOD_SHADERC_VERSION="${shaderc_VERSION}")
