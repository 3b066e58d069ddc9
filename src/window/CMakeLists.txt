find_package(SDL3 REQUIRED)
tripod_layer(window PUBLIC tripod_host PRIVATE SDL3::SDL3)
tripod_embed(tripod_window window_shader . present.comp)
