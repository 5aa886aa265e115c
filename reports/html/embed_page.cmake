# cmake -DPAGE=folder -DSCRIPTS=a,b -DOUTPUT=page.cpp -P embed_page.cmake
file(READ ${PAGE}/page.css style)
string(REPLACE "," ";" SCRIPTS ${SCRIPTS})
foreach(name IN LISTS SCRIPTS)
  file(READ ${PAGE}/${name}.js text)
  string(APPEND script "${text}\n")
endforeach()
file(READ ${PAGE}/page.html page)
string(CONFIGURE "${page}" page @ONLY)

string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"reports/html/page.hpp\"
static const unsigned char bytes[] = {${bytes}};
std::string_view ksweep::page_template() { return {reinterpret_cast<const char*>(bytes), sizeof bytes}; }
")
