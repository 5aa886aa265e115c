ksweep_add_part(results USES function)
find_package(simdjson REQUIRED)
target_link_libraries(ksweep_results PUBLIC nlohmann_json::nlohmann_json PRIVATE simdjson::simdjson)
