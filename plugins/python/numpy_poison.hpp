#pragma once

#include "python/python_api.hpp"

namespace ksweep::plugin::python {

// Makes a call during which NumPy's new arrays start full of NaN. An element that the function leaves unwritten would
// otherwise hold whatever an earlier call left there, which may even be right.
class NumpyPoison {
 public:
  // `api` is the capsule of NumPy's table of C functions.
  explicit NumpyPoison(const Object& api);
  Object call(const Object& code, const Object& arguments) const;

 private:
  PyObject* (*set_handler_)(PyObject*) = nullptr;  // null before NumPy 1.22
  Object handler_;
};

}  // namespace ksweep::plugin::python
