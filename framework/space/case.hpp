#pragma once

#include <string>
#include <vector>

#include "space/option.hpp"

namespace ksweep {

struct Setting {
  size_t option = 0;  // its place in the option space
  Value value;
  bool operator==(const Setting&) const = default;
};

// A function and the options that were set for it, in walk order. The option space must outlive it.
struct Case {
  const OptionSpace* space = nullptr;
  std::vector<Setting> settings{};

  // The value that was set, or else the option's default, if it has one.
  const Value& get(size_t option) const;
  // Replaces or adds the setting; a Value with nothing in it removes it.
  void set(size_t option, const Value& value);
  bool operator==(const Case&) const = default;
};

// "--function sgemm --order row --M 15", quoted for a shell where need be.
void append_text(std::string& text, const Case& subject);
std::string to_text(const Case& subject);
// The same as separate arguments.
std::vector<std::string> to_arguments(const Case& subject);

}  // namespace ksweep
