// What the stand-ins for hipBLAS and hipSOLVER share. They read each argument as AMD's headers declare it, refuse what
// AMD's libraries refuse, and compute with the liblapack.so.3 and libblas.so.3 that the loader finds.
#pragma once

#include <array>
#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "runtime.hpp"

namespace stand_in {

extern const int rocm;  // the major version of the release that this library imitates

struct Handle {
  bool has_scalars_on_device = false;
  int most_sweeps = 100;  // in the settings of Jacobi's method
};

// Ends the call with INVALID_VALUE, and prints the rule.
void require(bool holds, const char* rule);

// The arguments after the handle, which are read in order.
class Call {
 public:
  Call(Handle& its_handle, char its_precision, va_list& list)
      : handle(its_handle), precision(its_precision), list_(list) {}

  size_t element_bytes() const { return precision == 's' ? 4 : precision == 'z' ? 16 : 8; }
  size_t real_bytes() const { return precision == 's' || precision == 'c' ? 4 : 8; }
  double real_at(const void* address) const {
    return real_bytes() == 4 ? *static_cast<const float*>(address) : *static_cast<const double*>(address);
  }
  bool is_complex() const { return precision == 'c' || precision == 'z'; }

  int integer() { return va_arg(list_, int); }
  int64_t wide() { return va_arg(list_, int64_t); }
  // A float arrives as the low half of a double.
  double real() {
    const double passed = va_arg(list_, double);
    float low = 0;
    std::memcpy(&low, &passed, sizeof low);
    return real_bytes() == 4 ? low : passed;
  }
  // Fortran's letter for an enum: operation, uplo, diag, (l) side, evect, range, (t) itype, (f) direct, (v) storev.
  char letter(char kind);
  // It must be on the device, unless it is null.
  char* device();
  // A device's array of pointers to the device.
  char** members() { return reinterpret_cast<char**>(device()); }
  char* host();
  int* infos() { return reinterpret_cast<int*>(device()); }
  // A hipDataType, which becomes the precision.
  void data_type();

  Handle& handle;
  char precision;

 private:
  va_list& list_;
  int arrays_ = 0;  // how many on the device have been read
};

// Passed by address, as Fortran takes it.
struct Argument {
  // NOLINTBEGIN(google-explicit-constructor): so that a call is a plain list
  Argument(int value) : number(value) {}
  Argument(char value) : number(value) {}
  Argument(void* address) : pointer(address), is_pointer(true) {}
  // NOLINTEND(google-explicit-constructor)

  int number = 0;
  void* pointer = nullptr;
  bool is_pointer = false;
};

// Writes a function's value, of the type `s`, `d`, `c`, `z` or `i`, to `result`.
void fortran(const std::string& name, std::vector<Argument> arguments, char type = 0, void* result = nullptr);

int enter(void* handle, char precision, va_list& list, void (*body)(Call&));
int create(void** handle);
int destroy(void* handle);
int copy_version(char* to, size_t size, const char* version);

}  // namespace stand_in

// Every argument is an integer or an address, which a variadic function receives just as a plain one does.
// What follows the precision is an expression in `call`.
#define ENTRY(name, precision, ...)                                                                         \
  EXPORTED int name(void* handle, ...) {                                                                    \
    va_list list;                                                                                           \
    va_start(list, handle);                                                                                 \
    const int status = stand_in::enter(handle, precision, list, [](stand_in::Call& call) { __VA_ARGS__; }); \
    va_end(list);                                                                                           \
    return status;                                                                                          \
  }
#define REAL_ENTRIES(prefix, name, ...) \
  ENTRY(prefix##S##name, 's', __VA_ARGS__) ENTRY(prefix##D##name, 'd', __VA_ARGS__)
#define COMPLEX_ENTRIES(prefix, name, ...) \
  ENTRY(prefix##C##name, 'c', __VA_ARGS__) ENTRY(prefix##Z##name, 'z', __VA_ARGS__)
#define ENTRIES(prefix, name, ...) REAL_ENTRIES(prefix, name, __VA_ARGS__) COMPLEX_ENTRIES(prefix, name, __VA_ARGS__)
