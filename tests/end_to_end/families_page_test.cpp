#include "end_to_end/installation.hpp"

namespace ksweep::test {
namespace {

bool has_header(const std::string& header) {
  return can_run("echo '#include <" + header + ">' | c++ -std=c++20 -E -x c++ - >/dev/null");
}

size_t follow_example(const std::string& section) {
  const Folder folder;
  install_in(folder);
  return follow_page(folder, "docs/families.md", {"Set up", section});
}

}  // namespace

TEST_CASE("the page on families passes oneDNN's softmax, and finds the mistake that it makes") {
  if (!has_header("dnnl.h")) return;
  CHECK(follow_example("From softmax to a finding") == 3);
}

TEST_CASE("the page on families passes Eigen's sparse product") {
  CHECK(follow_example("A sparse product: filling inputs and stating a bound") == 1);
}

TEST_CASE("the page on families passes FFTW") {
  if (!has_header("fftw3.h")) return;
  CHECK(follow_example("An FFT: a plugin that is its own family") == 1);
}

TEST_CASE("the page on families passes the plugin for a device") {
  if (!has_header("CL/opencl.hpp") || !has_backend("opencl_blas")) return;
  CHECK(follow_example("A device") == 2);
}

}  // namespace ksweep::test
