ksweep_add_part(reports USES results backend)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
target_link_libraries(ksweep_reports PUBLIC nlohmann_json::nlohmann_json PRIVATE pugixml::pugixml simdjson::simdjson)

# The HTML report carries its chart library, which is Chart.js 3 from the system.
find_file(KSWEEP_CHART_JS chart.min.js PATHS /usr/share /usr/local/share PATH_SUFFIXES javascript/chart.js REQUIRED
          DOC "chart.min.js of Chart.js 3 (Debian: libjs-chart.js)")
find_file(KSWEEP_CHART_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED
          DOC "the licence of Chart.js, which each report must carry too")
set(page ${CMAKE_CURRENT_LIST_DIR}/html/page)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*)
add_custom_command(
  OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/page.cpp
  COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DCHART=${KSWEEP_CHART_JS} -DLICENCE=${KSWEEP_CHART_LICENCE}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/page.cpp
          -DSCRIPTS=elements.js,findings.js,matrix.js,plots.js,breakdown.js,cases.js,main.js
          -P ${CMAKE_CURRENT_LIST_DIR}/html/embed_page.cmake
  DEPENDS ${page_files} ${KSWEEP_CHART_JS} ${CMAKE_CURRENT_LIST_DIR}/html/embed_page.cmake
  VERBATIM)
target_sources(ksweep_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
