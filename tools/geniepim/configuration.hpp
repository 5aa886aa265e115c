#pragma once

#include "space/walk.hpp"
#include "tools/geniepim/keys.hpp"
#include "tools/geniepim/spreadsheet_text.hpp"

namespace ksweep::geniepim {

// One line of a configuration file.
struct KeyList {
  const Key* key;
  std::string place;
  std::vector<std::string> texts;  // one for each row of the axis
  Axis axis;
};

// One list for each key, in the order of keys(). Throws UsageError, naming the file, line and key.
std::vector<KeyList> read_configuration(const std::string& path, const OptionSpace& space, const Warn& warn);

// Throws UsageError if the backend's function lacks it.
size_t option_named(const OptionSpace& space, std::string_view name);

}  // namespace ksweep::geniepim
