find_package(glm REQUIRED)
tripod_layer(sim PUBLIC tripod_base glm::glm-header-only)
