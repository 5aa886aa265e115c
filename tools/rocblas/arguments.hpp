#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/call_log.hpp"

namespace ksweep::rocblas {

// The arguments of a call, by the flags of rocblas-bench without their dashes. Only YAML gives one several values.
class Arguments {
 public:
  Arguments() = default;
  // A flag that no value follows gets an empty one. Throws UsageError.
  explicit Arguments(const std::vector<std::string>& words);

  // Takes the other names of a flag too.
  void set(std::string_view name, std::vector<std::string> values);
  void set_default(std::string_view name, const std::string& value);
  void erase(std::string_view name);

  bool has(std::string_view name) const { return values_.contains(name); }
  // These throw UsageError.
  std::string_view get(std::string_view name, std::string_view otherwise = "") const;
  std::vector<std::string> get_all(std::string_view name, std::string_view otherwise) const;
  int64_t integer(std::string_view name, std::string_view otherwise) const;
  // Refuses any flag that is not among those words.
  void allow(std::string_view names) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

}  // namespace ksweep::rocblas
