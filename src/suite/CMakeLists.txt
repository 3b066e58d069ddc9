tripod_layer(suite PUBLIC tripod_host)
tripod_embed(tripod_suite report_file golden/report report.html report.css report.js viewer.js)
