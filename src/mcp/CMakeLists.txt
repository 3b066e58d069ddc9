tripod_layer(mcp PUBLIC tripod_suite)
# The only hot loop, base64, is in another layer.
target_compile_options(tripod_mcp PRIVATE -O0)
