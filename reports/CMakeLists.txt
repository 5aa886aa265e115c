ksweep_add_part(reports USES results backend)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
target_link_libraries(ksweep_reports PUBLIC nlohmann_json::nlohmann_json PRIVATE pugixml::pugixml simdjson::simdjson)

set(page ${CMAKE_CURRENT_LIST_DIR}/html/page)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*)
set(scripts elements numbers view cases quantities verdict findings matrix filters series axes drawing plot breakdown
            table main)
list(JOIN scripts , scripts)
add_custom_command(
  OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/page.cpp
  COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DSCRIPTS=${scripts} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/page.cpp
          -P ${CMAKE_CURRENT_LIST_DIR}/html/embed_page.cmake
  DEPENDS ${page_files} ${CMAKE_CURRENT_LIST_DIR}/html/embed_page.cmake
  VERBATIM)
target_sources(ksweep_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
