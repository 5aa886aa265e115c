#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep::pim {

struct Rate {
  double peak = 0;
  double fraction = 0;

  double sustained() const { return peak * fraction; }
};

// The host's memories or arithmetic units: "MEM:120:0.8&SRAM:900:1".
class HostTable {
 public:
  enum class Labels { names, widths };

  // Replaces the entries, unless they came from the same text. Refuses bad text as a value of `option`.
  void read(const char* option, std::string_view text, Labels labels);

  std::optional<Rate> find(std::string_view label) const;

 private:
  std::optional<std::string> text_;
  std::vector<std::pair<std::string, Rate>> entries_;
};

}  // namespace ksweep::pim
