tripod_layer(suite PUBLIC tripod_host)
