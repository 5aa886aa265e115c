#include "formats/rocblas_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "functions/function.hpp"
#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {
namespace {

// A legal call that no case can express.
class NoSuchCase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An option that ksweep has too, with the default of rocblas-bench where the two differ.
struct SharedOption {
  std::string_view ours;
  std::string_view theirs;
  std::string_view otherwise{};
};

constexpr std::array<SharedOption, 15> shared_options{{{"transA", "transposeA"},
                                                       {"transB", "transposeB"},
                                                       {"side", "side"},
                                                       {"uplo", "uplo"},
                                                       {"diag", "diag"},
                                                       {"M", "m", "128"},
                                                       {"N", "n", "128"},
                                                       {"K", "k", "128"},
                                                       {"KL", "kl", "32"},
                                                       {"KU", "ku", "32"},
                                                       {"lda", "lda"},
                                                       {"ldb", "ldb"},
                                                       {"ldc", "ldc"},
                                                       {"incx", "incx"},
                                                       {"incy", "incy"}}};
constexpr std::string_view translated_options =
    "f r a_type b_type c_type d_type compute_type composite_compute_type alpha alphai beta betai ldd batch_count "
    "stride_a stride_b stride_c stride_d stride_x stride_y";
// These choose a kernel, or say how rocblas-bench measures.
constexpr std::string_view ignored_options =
    "algo solution_index flags workspace workspace_size geam_ex_op math_mode api device parallel_devices i iters j "
    "cold_iters v verify t test initialization arithmetic_check any_stride flush_batch_count flush_memory_size";
constexpr std::string_view ignored_switches =
    "atomics_allowed atomics_not_allowed HMM fortran outofplace log_function_name log_datatype";

bool is_listed(std::string_view list, std::string_view name) { return std::ranges::count(split(list, ' '), name) > 0; }

class BenchCommand {
 public:
  explicit BenchCommand(std::span<const std::string> words) {
    // What follows a redirection or a pipe is the shell's.
    for (size_t i = 0; i < words.size() && words[i].find_first_of(">|&;") == std::string::npos; ++i) {
      const std::string& word = words[i];
      const size_t start = word.find_first_not_of('-');
      if (start == 0 || start == std::string::npos)
        throw UsageError(fmt::format("expected an option of rocblas-bench, but found '{:.80}'", word));
      const size_t equals = word.find('=');
      const std::string name = usual_name(word.substr(start, equals - start));
      if (is_listed(ignored_switches, name)) continue;
      check_known(name);
      if (equals == std::string::npos && i + 1 == words.size()) throw UsageError(word + " needs a value");
      values_[name] = equals != std::string::npos ? word.substr(equals + 1) : words[++i];
    }
    if (!has("f")) throw UsageError("the rocblas-bench command has no -f");
  }

  // Throws UsageError or NoSuchCase.
  std::vector<std::string> to_case() const {
    const Function& function = find_function();
    std::vector<std::string> words{"--function", function.space.function};
    const auto add = [&](std::string_view option, std::string_view value) {
      if (!value.empty() && function.space.find(option))
        words.insert(words.end(), {fmt::format("--{}", option), std::string(value)});
    };
    add("order", "column");
    for (const auto& [ours, theirs, otherwise] : shared_options) {
      const auto index = function.space.find(ours);
      if (!index) continue;
      // Older releases call the order of a triangular matrix m.
      const bool is_called_m = ours == "N" && !has("n") && !function.space.find("M");
      const auto value = get(is_called_m ? "m" : theirs, otherwise);
      if (!value.empty()) add(ours, spelt_out(function.space.options[*index], theirs, value));
    }
    if (function.space.find("alpha")) add("alpha", scalar("alpha", "1"));
    if (function.space.find("beta")) add("beta", scalar("beta", "0"));
    // The log does not say whether D is C, but it cannot be if their layouts differ.
    const bool has_own_d = get("f").ends_with("_ex") && has("ldd") && get("ldd") != get("ldc");
    if (has_own_d) add("separateD", "true");
    if (has_own_d) add("ldd", get("ldd"));
    if (!is_batch()) return words;

    add("batch", integer("batch_count"));
    if (get("f").find("strided") == std::string_view::npos) {
      add("batching", "pointers");
      return words;
    }
    for (const char operand : std::string_view(has_own_d ? "ABCD" : "ABC")) {
      const auto theirs = lower_case(fmt::format("stride_{}", operand));
      if (get(theirs) == "0") throw NoSuchCase("a batch whose members share a matrix");
      if (has(theirs)) add(fmt::format("stride{}", operand), integer(theirs));
    }
    return words;
  }

 private:
  static std::string usual_name(const std::string& name) {
    static const std::map<std::string, std::string> synonyms{{"function", "f"}, {"precision", "r"},
                                                             {"sizem", "m"},    {"sizen", "n"},
                                                             {"sizek", "k"},    {"batch", "batch_count"}};
    return synonyms.contains(name) ? synonyms.at(name) : name;
  }

  static void check_known(const std::string& name) {
    static const auto known = [] {
      std::vector<std::string> names;
      for (const auto& option : shared_options) names.emplace_back(option.theirs);
      for (const auto list : {translated_options, ignored_options, ignored_switches}) {
        for (const auto listed : split(list, ' ')) names.emplace_back(listed);
      }
      return names;
    }();
    if (std::ranges::count(known, name) == 0) throw UsageError(unknown_name("rocblas-bench option", name, known));
  }

  bool has(std::string_view name) const { return values_.contains(name); }
  std::string_view get(std::string_view name, std::string_view otherwise = "") const {
    return has(name) ? values_.find(name)->second : otherwise;
  }
  bool is_batch() const { return get("f").find("batched") != std::string_view::npos && get("batch_count", "1") != "1"; }

  // One number, where ksweep itself would take a list.
  template <class Parse>
  static auto parsed(std::string_view name, std::string_view value, Parse parse) try {
    return parse(value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", name, error.what()));
  }
  std::string integer(std::string_view name) const { return fmt::to_string(parsed(name, get(name), parse_integer)); }

  static std::string spelt_out(const Option& option, std::string_view name, std::string_view value) {
    if (option.kind != Kind::choice) return fmt::to_string(parsed(name, value, parse_integer));
    for (const auto& choice : option.choices) {
      if (same_letters(to_text(choice).substr(0, 1), value)) return to_text(choice);
    }
    throw UsageError(fmt::format("{}: '{}' is not one of its letters", name, value));
  }

  std::string scalar(const std::string& name, std::string_view otherwise) const {
    const auto part = [&](const std::string& option, std::string_view absent) {
      const auto text = lower_case(get(option, absent));
      if (text.ends_with("nan") || text.ends_with("inf")) throw NoSuchCase("a scalar that is not finite");
      return parsed(option, text, parse_real);
    };
    return to_text(Scalar(part(name, otherwise), part(name + "i", "0")));
  }

  // The type's letter, as in the names of functions; or its name, if it has none.
  std::string_view type(std::string_view option) const {
    static const std::map<std::string_view, std::string_view> letters{{"f32_r", "s"}, {"f64_r", "d"}, {"f32_c", "c"},
                                                                      {"f64_c", "z"}, {"f16_r", "h"}, {"bf16_r", "b"},
                                                                      {"i8_r", "i8"}, {"i32_r", "i"}};
    const auto name = get(option, get("r", get("a_type", "s")));
    return letters.contains(name) ? letters.at(name) : name;
  }

  // Empty if the operation in this mix of types has no name in ksweep.
  std::string name_of_mixed(std::string_view family) const {
    const auto a = type("a_type");
    const auto b = type("b_type");
    if (family == "gemm") {
      if (a != b || type("c_type") != type("d_type") || has("composite_compute_type")) return "";
      const bool is_uniform = a == type("c_type") && a == type("compute_type");
      return is_uniform ? fmt::format("{}gemm", a)
                        : fmt::format("gemm_{}{}{}", a, type("c_type"), type("compute_type"));
    }
    // Complex vectors with real scalars. Releases disagree on which of scal's two types is the scalar's.
    const auto [first, second] = std::minmax({a, family == "rot" ? type("c_type") : b}, std::less{});
    if (family != "scal" && family != "rot") return "";
    if (first == "c" && second == "s") return fmt::format("cs{}", family);
    return first == "d" && second == "z" ? fmt::format("zd{}", family) : "";
  }

  const Function& find_function() const {
    std::string_view family = get("f");
    for (const std::string_view ending : {"_ex", "_batched", "_strided"}) {
      if (family.ends_with(ending)) family.remove_suffix(ending.size());
    }
    if (is_batch() && family != "gemm") throw NoSuchCase(fmt::format("a batch of {}", family));
    const auto a = type("a_type");
    const bool is_complex = a == "c" || a == "z";
    if (family == "dot" && is_complex) family = "dotu";

    const auto mixed = name_of_mixed(family);
    // The second type of these is that of a real result, or of a real cosine.
    const bool is_plain =
        family != "gemm" &&
        (is_listed("nrm2 rotg", family) || (a == type("b_type") && a == type("c_type") && a == type("compute_type")));
    const size_t precision = a.size() == 1 ? std::string_view("sdcz").find(a) : std::string_view::npos;
    constexpr std::array<ksweep_type, 4> types{KSWEEP_TYPE_F32, KSWEEP_TYPE_F64, KSWEEP_TYPE_C32, KSWEEP_TYPE_C64};
    // rocBLAS's crot and zrot have a complex sine.
    const bool has_twin = is_plain && precision < types.size() && !(family == "rot" && is_complex);
    for (const auto& function : catalogue()) {
      if (function.group != "blas") continue;
      if (function.space.function == mixed) return function;
      if (has_twin && function.family == family && function.type->abi == types.at(precision)) return function;
    }
    const bool is_known = std::ranges::count(catalogue(), family, &Function::family) > 0;
    throw NoSuchCase(fmt::format("{}{}", get("f"), is_known ? " in these types" : ""));
  }

  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace

bool RocblasLog::take(std::string_view line, const std::vector<std::string>& words, const std::string& place) {
  const auto program = std::ranges::find_if(words, [](const std::string& word) {
    return word.starts_with('-') || word.ends_with("rocblas-bench") || word.ends_with("rocblas-bench.exe");
  });
  if (program == words.end() || program->starts_with('-')) return false;
  Call call{.place = place};
  uint64_t count = 1;
  try {
    if (program != words.begin() && words[0].find_first_not_of("0123456789") == std::string::npos)
      count = parse_integer(words[0]);
    call.words = BenchCommand({program + 1, words.end()}).to_case();
  } catch (const NoSuchCase& error) {
    call.obstacle = error.what();
  } catch (const UsageError& error) {
    throw UsageError(place, error.what());
  }
  Call*& known = distinct_[{call.words, call.obstacle}];
  if (known == nullptr) known = &calls_.emplace_back(std::move(call));
  lines_.emplace(line, Seen{known, count});
  return count_again(line);
}

bool RocblasLog::count_again(std::string_view line) {
  const auto seen = lines_.find(line);
  if (seen == lines_.end()) return false;
  seen->second.call->count += seen->second.count;
  return true;
}

void RocblasLog::append_cases(Suite& suite) const {
  for (const Call& call : calls_) {
    if (call.words.empty()) continue;
    auto words = call.words;
    words.insert(words.end(), {"--calls", fmt::to_string(call.count)});
    suite.push_back(parse_case_words(words, call.place));
  }
}

std::vector<std::string> RocblasLog::omissions() const {
  std::vector<std::string> sentences;
  for (const Call& call : calls_) {
    if (!call.words.empty()) continue;
    sentences.push_back(fmt::format("{}: left out {}, since there is no case for {}", call.place,
                                    counted(call.count, "call"), call.obstacle));
  }
  return sentences;
}

}  // namespace ksweep
