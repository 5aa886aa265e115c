#include "cpu_blas/xerbla.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {
namespace {

constinit thread_local std::string* watched_refusal = nullptr;

void note_refusal(std::string_view routine, int32_t argument) {
  const auto text = fmt::format("{} told xerbla that its argument {} is illegal", routine, argument);
  if (watched_refusal == nullptr) {
    std::fprintf(stderr, "%s\n", text.c_str());  // as on one of the library's own threads
  } else if (watched_refusal->empty()) {
    *watched_refusal = text;
  }
}

}  // namespace

// The loader looks among the global symbols before a library's own.
void replace_xerbla() {
  Dl_info plugin{};
  dladdr(reinterpret_cast<const void*>(&note_refusal), &plugin);
  dlopen(plugin.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

XerblaWatch::XerblaWatch() { watched_refusal = &refusal_; }
XerblaWatch::~XerblaWatch() { watched_refusal = nullptr; }

void XerblaWatch::require_no_refusal() const {
  if (!refusal_.empty()) throw Error(KSWEEP_FAILED, refusal_);
}

}  // namespace ksweep::plugin

// The low half of a 64-bit integer reads as the same number, so these serve both widths.
extern "C" {

// Fortran pads the name with spaces, and C ends it with a null.
[[gnu::visibility("default")]] void xerbla_(const char* routine, const int32_t* argument, int32_t length) {
  constexpr int32_t longest_name = 32;
  const std::string_view padded(routine, strnlen(routine, std::clamp(length, 0, longest_name)));
  ksweep::plugin::note_refusal(padded.substr(0, padded.find(' ')), *argument);
}

// It also takes a format and its values, which say no more than the number does.
[[gnu::visibility("default")]] void cblas_xerbla(int32_t argument, const char* routine) {
  ksweep::plugin::note_refusal(routine, argument);
}

// The names in builds that have a prefix or a suffix.
using Xerbla = decltype(xerbla_);
using CblasXerbla = decltype(cblas_xerbla);
[[gnu::visibility("default"), gnu::alias("xerbla_")]] Xerbla xerbla_64_, scipy_xerbla_, scipy_xerbla_64_;
[[gnu::visibility("default"), gnu::alias("cblas_xerbla")]] CblasXerbla cblas_xerbla64_, cblas_xerbla_64;
}
