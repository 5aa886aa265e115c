#include "call.hpp"

#include <dlfcn.h>

#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <stdexcept>
#include <tuple>

namespace stand_in {
namespace {

// More than any routine takes, with the lengths of its strings. The routine ignores the rest.
using Words = std::array<void*, 24>;

template <class Result, size_t... places>
Result invoke(void* routine, const Words& words, std::index_sequence<places...> /*all*/) {
  return reinterpret_cast<Result (*)(std::tuple_element_t<places, Words>...)>(routine)(words[places]...);
}

template <class Result>
void store(void* routine, const Words& words, void* to) {
  const auto value = invoke<Result>(routine, words, std::make_index_sequence<Words{}.size()>());
  if (to != nullptr) std::memcpy(to, &value, sizeof value);
}

// STAND_IN_STRAY="w 1 8192" writes 8,192 bytes from the start of each call's second array, and "r" reads. With "a",
// it faults if that array is not aligned to so many bytes. With "p", it prints the file `printed`.
void plant_fault(int array, char* address) {
  static const char* const fault = std::getenv("STAND_IN_STRAY");
  if (fault == nullptr) return;
  char* rest = nullptr;
  if (std::strtol(fault + 1, &rest, 10) != array) return;
  const long bytes = std::strtol(rest, nullptr, 10);
  if (fault[0] == 'p') {
    std::cerr << std::ifstream("printed").rdbuf();
    return;
  }
  if (fault[0] != 'a') return touch_device_memory(address + bytes, fault[0] == 'w');
  if (reinterpret_cast<intptr_t>(address) % bytes != 0) touch_device_memory(nullptr, false);
}

}  // namespace

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

char Call::letter(char kind) {
  static const std::map<char, std::pair<int, std::string>> enums{
      {'o', {111, "NTC"}},    {'u', {121, "UL"}}, {'d', {131, "NU"}}, {'l', {141, "LR"}},  {'e', {201, "NV"}},
      {'t', {211, "\1\2\3"}}, {'f', {251, "FB"}}, {'v', {261, "CR"}}, {'r', {221, "AVI"}}, {'q', {141, "QP"}}};
  const auto& [first, letters] = enums.at(kind);
  const auto place = static_cast<size_t>(integer() - first);
  require(place < letters.size(), "an enum must have one of HIP's values");
  return letters[place];
}

char* Call::device() {
  char* address = va_arg(list_, char*);
  require(address == nullptr || is_device_memory(address, 0), "an array must be on the device");
  plant_fault(arrays_++, address);
  return address;
}

char* Call::host() {
  char* address = va_arg(list_, char*);
  require(!is_device_memory(address, 1), "this argument must be on the host");
  return address;
}

void Call::data_type() {
  const int code = integer();
  require(code == 0 || code == 1 || code == 4 || code == 5, "the type must be a real or complex hipDataType");
  precision = "sd..cz"[code];
}

void fortran(const std::string& name, std::vector<Argument> arguments, char type, void* result) {
  static void* const library = dlopen("liblapack.so.3", RTLD_NOW);
  require(library != nullptr, "the stand-in needs liblapack.so.3");
  void* routine = dlsym(library, (name + "_").c_str());
  require(routine != nullptr, "the CPU's library lacks the routine");
  Words words{};
  words.fill(reinterpret_cast<void*>(1));  // NOLINT(performance-no-int-to-ptr): the length of a string
  for (size_t i = 0; i < arguments.size(); ++i)
    words.at(i) = arguments[i].is_pointer ? arguments[i].pointer : &arguments[i].number;
  switch (type) {
    case 's': return store<float>(routine, words, result);
    case 'd': return store<double>(routine, words, result);
    case 'c': return store<std::complex<float>>(routine, words, result);
    case 'z': return store<std::complex<double>>(routine, words, result);
    default: return store<int>(routine, words, result);
  }
}

int enter(void* handle, char precision, va_list& list, void (*body)(Call&)) {
  try {
    require(handle != nullptr, "a call needs a handle");
    Call call(*static_cast<Handle*>(handle), precision, list);
    body(call);
    return 0;
  } catch (const std::invalid_argument& broken) {
    std::fprintf(stderr, "stand-in: %s\n", broken.what());
    constexpr int invalid_value = 3;
    return invalid_value;
  }
}

int create(void** handle) {
  *handle = new Handle;
  return 0;
}

int destroy(void* handle) {
  delete static_cast<Handle*>(handle);
  return 0;
}

int copy_version(char* to, size_t size, const char* version) {
  return std::snprintf(to, size, "%s", version) < static_cast<int>(size) ? 0 : 1;
}

}  // namespace stand_in
