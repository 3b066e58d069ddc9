find_path(TRIPOD_EMBREE_HEADERS embree4/rtcore.h REQUIRED)
find_file(TRIPOD_EMBREE libembree4.so.4 PATH_SUFFIXES lib REQUIRED)
# Embree is opened at run time, so that only a bake loads it.
tripod_layer(bake PUBLIC tripod_scene PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(tripod_bake SYSTEM PRIVATE ${TRIPOD_EMBREE_HEADERS})
