find_package(OpenEXR REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal libjpeg libwebp libwebpmux libzstd zlib-ng)
tripod_layer(image PUBLIC tripod_base PRIVATE OpenEXR::OpenEXR PkgConfig::codecs)
