#pragma once

#include <functional>
#include <stdexcept>

#include "function/function.hpp"
#include "function/meaning.hpp"
#include "space/case.hpp"

namespace ksweep {

// From Meaning::fill: the inputs cannot be made, so the case is skipped.
class InputsUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Lets Meaning::fill take an input from another function of the backend, as a solve takes a factorisation.
class BackendCalls {
 public:
  using Step = std::function<void(OperandValues)>;

  // Null if the backend lacks it.
  virtual const Function* offered(const std::string& name) const = 0;
  // The case gets its usual inputs, which `change_inputs` may replace. Throws InputsUnavailable if the call fails.
  virtual void call_first(const Case& subject, const Step& change_inputs, const Step& take_outputs) = 0;

 protected:
  ~BackendCalls() = default;
};

}  // namespace ksweep
