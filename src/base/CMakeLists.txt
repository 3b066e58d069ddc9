find_package(TBB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
tripod_layer(base PRIVATE TBB::tbb PkgConfig::xxhash)
target_compile_definitions(tripod_base PRIVATE TRIPOD_VERSION="${PROJECT_VERSION}")
