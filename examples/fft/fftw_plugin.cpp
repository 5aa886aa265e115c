// A plugin that is its own family: it says what a discrete Fourier transform is, and computes it with FFTW.
//
//   c++ -std=c++20 -O2 -shared -fPIC $(pkg-config --cflags ksweep) fftw_plugin.cpp -o fftw.so -lfftw3f
//   ksweep sweep -b ./fftw.so
#include <fftw3.h>

#include <ksweep/family.hpp>
#include <numbers>

namespace {

using Complex = std::complex<double>;
using ksweep::plugin::Call;

int sign_of(const Call& call) { return call.text("direction") == "forward" ? FFTW_FORWARD : FFTW_BACKWARD; }

// The definition, term by term. The values are packed, whatever the increments.
void transform(const ksweep::family::Problem& problem) {
  const auto x = problem.input<Complex>("x");
  const auto y = problem.output<Complex>("y");
  const size_t length = x.size();
  const double angle = sign_of(problem) * 2 * std::numbers::pi / static_cast<double>(length);
  std::vector<Complex> roots(length);
  for (size_t k = 0; k < length; ++k) roots[k] = std::polar(1.0, angle * static_cast<double>(k));
  for (size_t k = 0; k < length; ++k) {
    y[k] = 0;
    for (size_t j = 0; j < length; ++j) y[k] += x[j] * roots[j * k % length];
  }
}

class Fftw : public ksweep::plugin::Backend {
 public:
  explicit Fftw(const ksweep::plugin::Settings& /*settings*/) {}

  ksweep::plugin::Description describe() override {
    return {.device = "the host", .library = fftwf_version, .functions = {{"fft"}}};
  }

  // With FFTW_ESTIMATE, planning leaves the operands alone, as `prepare` must.
  void prepare(const Call& call) override {
    const auto& x = call.operand("x");
    const auto& y = call.operand("y");
    const auto first = [](const ksweep_operand& vector) {
      return static_cast<fftwf_complex*>(vector.data) + vector.origin;
    };
    const fftwf_iodim64 dimension{x.extents[0], x.strides[0], y.strides[0]};
    plan_.reset(fftwf_plan_guru64_dft(1, &dimension, 0, nullptr, first(x), first(y), sign_of(call), FFTW_ESTIMATE));
    if (!plan_) throw std::runtime_error("FFTW made no plan");
  }

  void run(const Call& /*call*/) override { fftwf_execute(plan_.get()); }

 private:
  std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)> plan_{nullptr, fftwf_destroy_plan};
};

}  // namespace

const ksweep_family* ksweep_family_entry() {
  static const ksweep::family::Family family(
      "fourier",
      {{.name = "fft",
        .summary = "the discrete Fourier transform, not normalised",
        .options = {{"direction", KSWEEP_ROLE_FLAG, "forward", "the sign of the exponent", "forward,backward"},
                    {"N", KSWEEP_ROLE_SIZE, "64", "elements", "1:"},
                    {"incx", KSWEEP_ROLE_INCREMENT, "1", "step between the elements of x"},
                    {"incy", KSWEEP_ROLE_INCREMENT, "1", "step between the elements of y"}},
        .operands = {{"x", KSWEEP_TYPE_C32, KSWEEP_READ, "N", "incx"},
                     {"y", KSWEEP_TYPE_C32, KSWEEP_WRITE, "N", "incy"}},
        .reference = transform}});
  return family.abi();
}

const ksweep_plugin* ksweep_plugin_entry() {
  static const ksweep::plugin::Plugin<Fftw> plugin("fftw", "Fourier transforms from FFTW");
  return plugin.abi();
}
