find_package(nlohmann_json REQUIRED)
tripod_layer(graph PUBLIC tripod_base PRIVATE nlohmann_json::nlohmann_json)
