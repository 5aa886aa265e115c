#include "tools/rocblas/call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "base/word_list.hpp"
#include "tools/rocblas/function_name.hpp"

namespace ksweep::rocblas {
namespace {

// rocblas-bench's flags for these options are their names in lower case.
constexpr std::string_view shared_options = "transA transB side uplo diag M N K KL KU lda ldb ldc incx incy";
constexpr std::string_view translated_flags =
    "f r a_type b_type c_type d_type compute_type composite_compute_type alpha alphai beta betai ldd batch_count "
    "stride_a stride_b stride_c stride_d stride_x stride_y";

class CaseWriter {
 public:
  CaseWriter(const Arguments& arguments, const OptionSpace& space)
      : arguments_(&arguments), space_(&space), is_gemm_(space.find("separateD").has_value()) {}

  std::string write() {
    text_ = "--function " + space_->function;
    add("order", "column");
    for (const auto option : split(shared_options, ' ')) add_shared(option);
    add_scalar("alpha", "1");
    add_scalar("beta", "0");
    const bool is_batch =
        form_has("batched") && arguments_->get_all("batch_count", "1") != std::vector<std::string>{"1"};
    const bool is_strided = is_batch && form_has("strided");
    // The log does not say whether D is C, but it cannot be if their layouts differ.
    const bool has_own_d = is_gemm_ && form_has("_ex") && (differs("ldd", "ldc") || (is_strided && strides_differ()));
    if (has_own_d) add("separateD", "true");
    if (has_own_d) add_shared("ldd");
    if (!is_batch) return text_;

    if (!space_->find("batch")) refuse_call("a batch of " + space_->function);
    add_list("batch", "batch_count", "");
    if (!is_strided) add("batching", "pointers");
    for (const char operand : std::string_view(!is_strided ? "" : has_own_d ? "ABCD" : "ABCxy"))
      add_stride(operand, is_gemm_ && operand == (has_own_d ? 'D' : 'C'));
    return text_;
  }

 private:
  bool form_has(std::string_view part) const { return arguments_->get("f").find(part) != std::string_view::npos; }

  void add(std::string_view option, std::string_view value) {
    if (!value.empty() && space_->find(option)) text_ += fmt::format(" --{} {}", option, value);
  }

  void add_list(std::string_view option, std::string_view flag, std::string_view otherwise) {
    std::vector<std::string> values;
    for (const auto& text : arguments_->get_all(flag, otherwise))
      values.push_back(spelt_out(space_->options[*space_->find(option)], flag, text));
    add(option, fmt::format("{}", fmt::join(values, ",")));
  }

  void add_shared(std::string_view option) {
    const auto index = space_->find(option);
    if (!index) return;
    // Older releases call the order of a triangular matrix m.
    const auto flag = option == "N" && !arguments_->has("n") && !space_->find("M") ? "m" : lower_case(option);
    if (is_gemm_ && flag.starts_with("ld") && arguments_->has(flag) && largest(flag) < least_leading(flag)) return;
    add_list(option, flag, is_listed("M N K", option) ? "128" : is_listed("KL KU", option) ? "32" : "");
  }

  static std::string spelt_out(const Option& option, std::string_view flag, std::string_view value) try {
    if (option.kind != Kind::choice) return fmt::to_string(parse_integer(value));
    for (const auto& choice : option.choices) {
      if (same_letters(to_text(choice).substr(0, 1), value)) return to_text(choice);
    }
    throw UsageError(fmt::format("'{:.40}' is not one of its letters", value));
  } catch (const UsageError& error) {
    throw UsageError(flag, error.what());
  }

  int64_t largest(std::string_view flag, std::string_view otherwise = "0") const {
    int64_t most = 0;
    for (const auto& text : arguments_->get_all(flag, otherwise))
      most = std::max(most, parse_integer(spelt_out({}, flag, text)));
    return most;
  }

  // For gemm, the bench programs raise a leading dimension to this, and people's lists rely on it.
  int64_t least_leading(std::string_view flag) const {
    const auto is_plain = [&](std::string_view trans) { return same_letters(arguments_->get_all(trans, "n")[0], "n"); };
    return largest(flag == "lda"   ? (is_plain("transa") ? "m" : "k")
                   : flag == "ldb" ? (is_plain("transb") ? "k" : "n")
                                   : "m",
                   "128");
  }

  bool differs(std::string_view ldd, std::string_view ldc) const {
    const int64_t least = least_leading(ldd);
    return arguments_->has(ldd) && std::max(largest(ldd), least) != std::max(largest(ldc), least);
  }

  bool strides_differ() const {
    return arguments_->has("stride_c") && largest("stride_d") > 0 && largest("stride_c") != largest("stride_d");
  }

  void add_stride(char operand, bool is_result) {
    const auto option = fmt::format("stride{}", operand);
    const auto flag = lower_case(fmt::format("stride_{}", operand));
    if (!space_->find(option) || !arguments_->has(flag)) return;
    const int64_t stride = arguments_->integer(flag, "");
    if (stride < 0) refuse_call("a negative stride");
    // Results cannot overlap, so a stride that is too small asks the bench program for its default.
    if (!is_result || stride >= least_leading("ldc")) add(option, fmt::to_string(stride));
  }

  void add_scalar(const std::string& name, std::string_view otherwise) {
    if (!space_->find(name)) return;
    const auto part = [&](std::string_view text) {
      const auto lower = lower_case(text);
      if (lower.ends_with("nan") || lower.ends_with("inf")) refuse_call("a scalar that is not finite");
      try {
        return parse_real(text);
      } catch (const UsageError& error) {
        throw UsageError(name, error.what());
      }
    };
    std::vector<std::string> values;
    for (const auto& real : arguments_->get_all(name, otherwise))
      values.push_back(to_text(Scalar(part(real), part(arguments_->get(name + "i", "0")))));
    add(name, fmt::format("{}", fmt::join(values, ",")));
  }

  const Arguments* arguments_;
  const OptionSpace* space_;
  bool is_gemm_;
  std::string text_;
};

}  // namespace

LoggedCall call_of(const Arguments& arguments, std::string_view ignored) {
  const OptionSpace& space = function_of(arguments).space;
  arguments.allow(fmt::format("{} {} {}", lower_case(shared_options), translated_flags, ignored));
  return {&space, CaseWriter(arguments, space).write()};
}

}  // namespace ksweep::rocblas
