find_library(TRIPOD_VULKAN_LIBRARY vulkan REQUIRED)
add_executable(triangle triangle.cpp)
target_link_libraries(triangle PRIVATE tripod::tripod ${TRIPOD_VULKAN_LIBRARY})
tripod_compile_options(triangle)
