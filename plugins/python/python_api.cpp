#include "python/python_api.hpp"

#include <cstdlib>

namespace ksweep::plugin::python {
namespace {

[[noreturn]] void throw_python_error() {
  PyObject* type = nullptr;
  PyObject* value = nullptr;
  PyObject* trace = nullptr;
  PyErr_Fetch(&type, &value, &trace);
  PyErr_NormalizeException(&type, &value, &trace);
  const auto own = [](PyObject* object) { return object != nullptr ? Object(object) : Object::none(); };
  const Object error = own(value);
  const Object frames = own(trace);
  Py_DecRef(type);
  // Explaining runs the user's code too, in the exception's __str__.
  thread_local bool is_explaining = false;
  if (std::exchange(is_explaining, !is_explaining)) throw Error(KSWEEP_FAILED, "an exception that cannot be printed");
  const auto explanation = runtime()["explain"](error, frames).items();
  const auto message = explanation.at(1).text();
  is_explaining = false;
  throw Error(explanation[0].is_true() ? KSWEEP_DECLINED : KSWEEP_FAILED, message);
}

}  // namespace

Object::Object(PyObject* result) : object_(result) {
  if (result == nullptr) throw_python_error();
}

Object::~Object() {
  if (object_ == nullptr) return;
  const Lock lock;
  Py_DecRef(object_);
}

Object Object::none() { return Object(Py_BuildValue("")); }

Object Object::of(std::string_view text) {
  return Object(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

Object Object::tuple_of(std::span<const int64_t> numbers, int64_t factor) {
  Object tuple(PyTuple_New(std::ssize(numbers)));
  for (Py_ssize_t i = 0; i < std::ssize(numbers); ++i)
    PyTuple_SetItem(tuple.get(), i, PyLong_FromLongLong(numbers[i] * factor));
  return tuple;
}

Object Object::memory(void* address, size_t bytes) {
  constexpr int writable = 0x200;  // PyBUF_WRITE, which the stable ABI names only from 3.11
  static char nothing = 0;
  return Object(PyMemoryView_FromMemory(bytes > 0 ? static_cast<char*>(address) : &nothing,
                                        static_cast<Py_ssize_t>(bytes), writable));
}

std::string Object::text() const {
  const Object bytes(PyUnicode_AsEncodedString(object_, "utf-8", "backslashreplace"));
  return PyBytes_AsString(bytes.get());
}

std::vector<Object> Object::items() const {
  std::vector<Object> all;
  for (Py_ssize_t i = 0; i < PySequence_Size(object_); ++i) all.emplace_back(PySequence_GetItem(object_, i));
  return all;
}

std::vector<std::string> Object::texts() const {
  std::vector<std::string> all;
  for (const auto& item : items()) all.push_back(item.text());
  return all;
}

void Object::set(const Object& key, const Object& value) const {
  if (PyDict_SetItem(object_, key.get(), value.get()) != 0) throw_python_error();
}

bool is_in_interpreter() { return Py_IsInitialized != nullptr && Py_IsInitialized() != 0; }

Object runtime() { return Object(PyImport_ImportModule("ksweep._runtime")); }

// Handlers run in reverse, so this one comes before the destructors of the libraries that Python has loaded.
void finalise_at_exit() {
  std::atexit([] {
    if (!is_in_interpreter()) return;
    PyGILState_Ensure();
    Py_FinalizeEx();
  });
}

Object value_of(const ksweep_argument& argument, ksweep_type compute_type) {
  switch (argument.kind) {
    case KSWEEP_OPTION_INTEGER: return Object::of(argument.integer);
    case KSWEEP_OPTION_INTEGER_LIST: return Object::tuple_of({argument.list, argument.list_length});
    case KSWEEP_OPTION_REAL:
    case KSWEEP_OPTION_COMPLEX: {
      const ElementType& type = element_type(compute_type);
      if (type.is_integer) return Object::of(static_cast<int64_t>(argument.real));
      if (argument.kind == KSWEEP_OPTION_REAL || !type.is_complex()) return Object::of(type.round(argument.real));
      return Object(PyComplex_FromDoubles(type.round(argument.real), type.round(argument.imaginary)));
    }
    default: {
      const std::string_view word = argument.text != nullptr ? argument.text : "";
      return word == "true" || word == "false" ? Object(PyBool_FromLong(word == "true" ? 1 : 0)) : Object::of(word);
    }
  }
}

}  // namespace ksweep::plugin::python
