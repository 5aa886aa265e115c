// Python's stable ABI, with owning handles. No macro that looks inside an object is used, so one build suits every
// interpreter.
#pragma once

#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
// Weak, so that the plugin also loads in a process that is no interpreter.
#define PyAPI_FUNC(type) __attribute__((weak, visibility("default"))) type         // NOLINT(*-macro-parentheses)
#define PyAPI_DATA(type) extern __attribute__((weak, visibility("default"))) type  // NOLINT(*-macro-parentheses)
#include <Python.h>

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin::python {

// Holds the interpreter's lock, which everything below needs. A thread may take it again.
class Lock {
 public:
  Lock() : state_(PyGILState_Ensure()) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

// A reference to an object, or to none. Python's exceptions become Error: KSWEEP_DECLINED for ksweep.Decline, and
// otherwise KSWEEP_FAILED with the traceback.
class Object {
 public:
  Object() = default;
  // Takes the new reference that a call of Python's gave, and throws if that call failed.
  explicit Object(PyObject* result);
  Object(const Object& other) : object_(other.object_) { Py_IncRef(object_); }
  Object(Object&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Object& operator=(Object other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Object();  // takes the lock itself

  static Object none();
  static Object of(std::string_view text);
  static Object of(int64_t number) { return Object(PyLong_FromLongLong(number)); }
  static Object of(double number) { return Object(PyFloat_FromDouble(number)); }
  static Object tuple_of(std::span<const int64_t> numbers, int64_t factor = 1);
  template <class... Items>
  static Object tuple(const Items&... items) {
    return Object(PyTuple_Pack(sizeof...(items), items.get()...));
  }
  static Object dictionary() { return Object(PyDict_New()); }
  // A writable memoryview.
  static Object memory(void* address, size_t bytes);

  PyObject* get() const { return object_; }
  bool is_set() const { return object_ != nullptr; }
  bool is_none() const { return object_ == none().get(); }
  bool is_true() const { return PyObject_IsTrue(object_) == 1; }
  std::string text() const;
  int64_t integer() const { return PyLong_AsLongLong(object_); }
  std::vector<Object> items() const;
  std::vector<std::string> texts() const;

  Object operator[](const char* attribute) const { return Object(PyObject_GetAttrString(object_, attribute)); }
  template <class... Arguments>
  Object operator()(const Arguments&... arguments) const {
    return Object(PyObject_CallFunctionObjArgs(object_, arguments.get()..., nullptr));
  }
  Object call_with_names(const Object& arguments) const {
    return Object(PyObject_Call(object_, Object(PyTuple_New(0)).get(), arguments.get()));
  }
  // Of a dictionary.
  void set(const Object& key, const Object& value) const;

 private:
  PyObject* object_ = nullptr;
};

bool is_in_interpreter();
// The package's module _runtime.
Object runtime();
// Lets the interpreter end as it usually does, when the process exits.
void finalise_at_exit();

// An option's value. A scalar is rounded to the compute type, and `true` and `false` become bool.
Object value_of(const ksweep_argument& argument, ksweep_type compute_type);

}  // namespace ksweep::plugin::python
