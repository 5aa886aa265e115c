#pragma once

#include <string_view>

namespace ksweep {

// page/page.html with its style and scripts in place. embed_page.cmake defines it at build time.
std::string_view page_template();

}  // namespace ksweep
