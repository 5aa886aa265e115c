#pragma once

#include <string>

#include "pim_model/language/shape.hpp"

namespace ksweep::pim {

// What a config.json says of the shape, which may not be all of it. Throws plugin::Error for a bad file, and for a
// model with layers that Shape cannot describe.
Shape read_hugging_face_config(const std::string& path);

}  // namespace ksweep::pim
