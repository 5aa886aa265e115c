#include "python/numpy_poison.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

namespace ksweep::plugin::python {
namespace {

// NOLINTBEGIN(cppcoreguidelines-no-malloc)
void* allocate_nans(void* /*state*/, size_t bytes) {
  constexpr int nan_byte = 0xFF;
  constexpr size_t most_bytes = size_t{256} << 20U;  // beyond this, an array may never be touched
  void* block = std::malloc(bytes);
  return block != nullptr ? std::memset(block, nan_byte, std::min(bytes, most_bytes)) : nullptr;
}

// NumPy's PyDataMem_Handler, of NEP 49. The build does not need NumPy's headers.
struct MemoryHandler {
  std::array<char, 127> name{"ksweep"};
  uint8_t version = 1;
  void* state = nullptr;
  void* (*allocate)(void*, size_t) = allocate_nans;
  void* (*allocate_zeros)(void*, size_t, size_t) = [](void*, size_t count, size_t size) {
    return std::calloc(count, size);
  };
  void* (*resize)(void*, void*, size_t) = [](void*, void* block, size_t bytes) { return std::realloc(block, bytes); };
  void (*release)(void*, void*, size_t) = [](void*, void* block, size_t) { std::free(block); };
};
// NOLINTEND(cppcoreguidelines-no-malloc)

}  // namespace

NumpyPoison::NumpyPoison(const Object& api) {
  // Places in the table, which NumPy never changes.
  constexpr size_t get_feature_version = 211;
  constexpr size_t set_handler = 304;
  constexpr unsigned version_1_22 = 15;
  auto* const* table = static_cast<void* const*>(PyCapsule_GetPointer(api.get(), nullptr));
  if (reinterpret_cast<unsigned (*)()>(table[get_feature_version])() < version_1_22) return;
  static MemoryHandler handler;
  set_handler_ = reinterpret_cast<PyObject* (*)(PyObject*)>(table[set_handler]);
  handler_ = Object(PyCapsule_New(&handler, "mem_handler", nullptr));
}

Object NumpyPoison::call(const Object& code, const Object& arguments) const {
  if (set_handler_ == nullptr) return code.call_with_names(arguments);
  const Object usual(set_handler_(handler_.get()));
  const auto put_back = [this](PyObject* handler) { Py_DecRef(set_handler_(handler)); };
  const std::unique_ptr<PyObject, decltype(put_back)> guard(usual.get(), put_back);
  return code.call_with_names(arguments);
}

}  // namespace ksweep::plugin::python
