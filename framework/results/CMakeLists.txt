target_link_libraries(ksweep_results PUBLIC nlohmann_json::nlohmann_json)
target_compile_definitions(ksweep_results PUBLIC KSWEEP_VERSION="${PROJECT_VERSION}")
find_package(simdjson REQUIRED)
target_link_libraries(ksweep_results PRIVATE simdjson::simdjson)
