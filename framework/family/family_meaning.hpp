#pragma once

#include <mutex>

#include "function/problem.hpp"
#include "ksweep/family.h"

namespace ksweep {

// The calls of one function of a family. Its library is loaded when they are first needed, which is in a worker.
class FamilyCode {
 public:
  FamilyCode(std::string path, std::string function) : path_(std::move(path)), function_(std::move(function)) {}

  const ksweep_family_function& calls();

 private:
  std::string path_;
  std::string function_;
  std::once_flag loading_;
  ksweep_family_function calls_{};
};

// `terms` is the length of the longest sum. The code and the problem must outlive the meaning, whose calls throw
// FamilyError.
std::unique_ptr<Meaning> make_family_meaning(FamilyCode& code, const Problem& problem, double terms);

}  // namespace ksweep
