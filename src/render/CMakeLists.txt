tripod_layer(render PUBLIC tripod_gpu tripod_graph tripod_scene)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.comp *.glsl *.h)
tripod_embed(tripod_render shader_text .. ${shaders})
