// A family's shared library, loaded into this process. Only a worker may do that.
#pragma once

#include <stdexcept>

#include "family/family_info.hpp"

namespace ksweep {

// A family's own code failed, so the case says nothing about the backend.
class FamilyError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A failure to load is in FamilyInfo::error. `plugin` is as in FamilyInfo.
FamilyInfo describe_family(const std::string& path, const std::string& plugin);

// Loads the library if this process has not yet. Throws FamilyError.
ksweep_family_function load_family_function(const std::string& path, const std::string& name);

}  // namespace ksweep
