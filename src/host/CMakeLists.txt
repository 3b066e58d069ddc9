find_package(nlohmann_json REQUIRED)
tripod_layer(host PUBLIC tripod_bake tripod_render tripod_script tripod_sim nlohmann_json::nlohmann_json
             PRIVATE tripod_precompile)
