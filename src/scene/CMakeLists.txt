find_package(simdjson REQUIRED)
find_package(glm REQUIRED)
tripod_layer(scene PUBLIC tripod_base glm::glm-header-only PRIVATE simdjson::simdjson)
