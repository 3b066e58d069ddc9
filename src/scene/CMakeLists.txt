foreach(package draco glm meshoptimizer nlohmann_json simdjson)
  find_package(${package} REQUIRED)
endforeach()
tripod_layer(scene PUBLIC tripod_base tripod_image glm::glm-header-only nlohmann_json::nlohmann_json
             PRIVATE draco::draco meshoptimizer::meshoptimizer simdjson::simdjson)
