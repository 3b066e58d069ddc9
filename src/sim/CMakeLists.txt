# In double precision, Bullet also has no code that is chosen by the processor's model.
pkg_check_modules(bullet REQUIRED bullet-float64)
list(FILTER bullet_LINK_LIBRARIES EXCLUDE REGEX SoftBody)
tripod_layer(sim PUBLIC tripod_scene PRIVATE ${bullet_LINK_LIBRARIES})
target_include_directories(tripod_sim SYSTEM PRIVATE ${bullet_INCLUDE_DIRS})
target_compile_options(tripod_sim PRIVATE ${bullet_CFLAGS_OTHER})
