#include "tools/tensile/configuration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "signatures/gemm_types.hpp"
#include "tools/tensile/sizes.hpp"

namespace ksweep::tensile {
namespace {

using Names = std::vector<std::string_view>;
using Settings = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view operands = "ABCD";

bool has(const Names& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

[[noreturn]] void refuse(const YamlNode& entry, std::string_view why) {
  throw UsageError(entry.place, fmt::format("{}{}{} is unsupported: {}", entry.key, entry.text.empty() ? "" : ": ",
                                            entry.text, why));
}

void check_keys(const YamlNode& type) {
  static const Names read{"OperationType",           "DataType",   "DestDataType", "ComputeDataType",
                          "HighPrecisionAccumulate", "TransposeA", "TransposeB",   "ComplexConjugateA",
                          "ComplexConjugateB",       "UseBeta",    "Batched",      "StridedBatched"};
  // These only steer the kernel generator, or are derived anew for a GEMM.
  static const Names ignored{"SilentHighPrecisionAccumulate",
                             "TileAwareSelection",
                             "UseInitialStridesAB",
                             "UseInitialStridesCD",
                             "AllowNoFreeDims",
                             "IndexAssignmentsA",
                             "IndexAssignmentsB",
                             "IndexAssignmentsLD",
                             "NumIndicesC"};
  static const Names harmless_if_off{"Fp16AltImpl",       "Fp16AltImplRound", "StochasticRounding", "F32XdlMathOp",
                                     "ConvolutionConfig", "SetConstStrideA",  "SetConstStrideB",    "ZeroPadA",
                                     "ZeroPadB",          "MirrorDimsA",      "MirrorDimsB"};
  const auto& entries = type.entries("a problem type");
  if (const auto* operation = type.find("OperationType");
      operation != nullptr && !same_letters(operation->word(), "GEMM"))
    refuse(*operation, "only GEMM is read");
  for (const auto& entry : entries) {
    if (has(read, entry.key) || has(ignored, entry.key)) continue;
    if (!has(harmless_if_off, entry.key)) {
      const auto close = close_name(entry.key, {read.begin(), read.end()});
      throw UsageError(entry.place, fmt::format("{} is unsupported in a problem type{}", entry.key,
                                                close ? "; the nearest key is " + *close : ""));
    }
    if (!entry.children.empty() || !has({"", "0", "false"}, lower_case(entry.text)))
      refuse(entry, "it changes what is computed");
  }
}

// Tensile's three names for a type: its letter, its word and its number.
struct TypeNames {
  ksweep_type type;
  std::array<std::string_view, 3> names;
};

constexpr auto type_names = std::to_array<TypeNames>({{KSWEEP_TYPE_F32, {"s", "single", "0"}},
                                                      {KSWEEP_TYPE_F64, {"d", "double", "1"}},
                                                      {KSWEEP_TYPE_C32, {"c", "complexsingle", "2"}},
                                                      {KSWEEP_TYPE_C64, {"z", "complexdouble", "3"}},
                                                      {KSWEEP_TYPE_F16, {"h", "half", "4"}},
                                                      {KSWEEP_TYPE_I32, {"i", "int32", "6"}},
                                                      {KSWEEP_TYPE_BF16, {"b", "bfloat16", "7"}},
                                                      {KSWEEP_TYPE_I8, {"i8", "int8", "8"}}});

const TypeNames& type_in(const YamlNode& entry) {
  for (const auto& type : type_names) {
    if (std::ranges::count(type.names, lower_case(entry.word())) > 0) return type;
  }
  refuse(entry, "the types are s, d, c, z, h, b, i8 and i");
}

const GemmTypes& gemm_of(const YamlNode& type) {
  const YamlNode* given = type.find("DataType");
  if (given == nullptr) throw UsageError(type.place, "the problem type has no DataType");
  const auto type_at = [&](std::string_view key, const TypeNames& otherwise) {
    const YamlNode* entry = type.find(key);
    return entry != nullptr ? type_in(*entry) : otherwise;
  };
  const TypeNames input = type_in(*given);
  const TypeNames output = type_at("DestDataType", input);
  TypeNames compute = type_at("ComputeDataType", output);
  const bool is_narrow = !element_type(compute.type).is_integer && element_size(compute.type) < sizeof(float);
  if (type.flag_at("HighPrecisionAccumulate", false) && is_narrow)
    compute = *std::ranges::find(type_names, KSWEEP_TYPE_F32, &TypeNames::type);
  if (const GemmTypes* gemm = find_gemm(input.type, output.type, compute.type)) return *gemm;
  refuse(*given,
         fmt::format("no gemm has it with DestDataType {} and ComputeDataType {}", output.names[0], compute.names[0]));
}

// The codes of the DataInitType keys.
namespace fill {
constexpr int64_t same_as_ab = -1;
constexpr int64_t two = 2;
constexpr int64_t random = 3;
constexpr int64_t minus_one = 17;
constexpr int64_t last = 20;
constexpr bool is_not_finite(int64_t code) { return code >= 4 && code <= 7; }
constexpr bool is_fraction(int64_t code) { return code >= 12 && code <= 16; }
constexpr bool is_extreme(int64_t code) { return is_not_finite(code) || code > minus_one; }
}  // namespace fill

int64_t fill_code(const YamlNode& globals, std::string_view key, int64_t otherwise) {
  const YamlNode* entry = globals.find(key);
  const int64_t code = entry != nullptr ? entry->integer(key, fill::same_as_ab) : fill::same_as_ab;
  if (code > fill::last) refuse(*entry, "the codes end at 20");
  return code == fill::same_as_ab ? otherwise : code;
}

// One problem type, with the global parameters.
class ProblemType {
 public:
  ProblemType(const YamlNode& type, const YamlNode& globals) : type_(&type), globals_(&globals) {
    check_keys(type);
    gemm_ = &gemm_of(type);
    is_transposed_ = {type.flag_at("TransposeA", false), type.flag_at("TransposeB", true)};
    separate_d_ = !globals.flag_at("CEqualD", false);
    is_batched_ = type.flag_at("Batched", false);
  }

  bool is_batched() const { return is_batched_; }

  // A walk for all that the problems share.
  WalkText start_walk() const {
    WalkText walk{{{std::string(gemm_->name), type_->place}}};
    for (const auto& [option, value] : shared_settings())
      walk.axes.push_back({{{option, type_->place}}, {{value, type_->place}}});
    return walk;
  }

  Settings settings_for(const Size& size) const {
    Settings settings;
    const auto set = [&](std::string option, int64_t value) {
      settings.emplace_back(std::move(option), std::to_string(value));
    };
    set("M", size.m);
    set("N", size.n);
    set("K", size.k);
    if (is_batched_) set("batch", size.batch);
    const std::array rows{is_transposed_[0] ? size.k : size.m, is_transposed_[1] ? size.n : size.k, size.m, size.m};
    std::array<int64_t, 4> leading{};
    for (size_t i = 0; i < operands.size(); ++i) {
      const Strides& strides = size.strides.at(i);
      leading.at(i) = strides.leading.value_or(std::max(strides.least_leading, rows.at(i)));
      if (operands[i] == 'D' && !separate_d_) break;
      if (strides.leading || strides.least_leading > 0) set("ld" + lower_case(operands.substr(i, 1)), leading.at(i));
      if (strides.batch) set(fmt::format("stride{}", operands[i]), *strides.batch);
    }
    if (!separate_d_ && leading[2] != leading[3]) {
      throw UsageError(globals_->find("CEqualD")->place,
                       fmt::format("CEqualD needs ldc = ldd, but a problem has {} and {}", leading[2], leading[3]));
    }
    return settings;
  }

 private:
  bool is_complex() const { return element_type(gemm_->input).is_complex(); }

  Settings shared_settings() const {
    Settings settings{{"order", "column"}};
    for (size_t i = 0; i < is_transposed_.size(); ++i) {
      const bool is_conjugated = type_->flag_at(fmt::format("ComplexConjugate{}", operands[i]), false) && is_complex();
      settings.emplace_back(fmt::format("trans{}", operands[i]), !is_transposed_.at(i) ? "n"
                                                                 : is_conjugated       ? "c"
                                                                                       : "t");
      if (is_conjugated && !is_transposed_.at(i)) settings.emplace_back(fmt::format("conj{}", operands[i]), "true");
    }
    const auto beta = type_->flag_at("UseBeta", true) ? scalar("DataInitTypeBeta") : "0";
    settings.emplace_back("alpha", scalar("DataInitTypeAlpha"));
    settings.emplace_back("beta", beta);
    if (separate_d_) settings.emplace_back("separateD", "true");
    if (!type_->flag_at("StridedBatched", true)) settings.emplace_back("batching", "pointers");
    constexpr std::array offsets{"offA", "offBX", "offCY", "offD"};
    for (size_t i = 0; i < offsets.size() - (separate_d_ ? 0 : 1); ++i) {
      if (const auto* entry = globals_->find(fmt::format("BufferOffset{}", operands[i])))
        settings.emplace_back(offsets.at(i), std::to_string(entry->integer(entry->key, 0)));
    }
    if (const auto kind = data_kind(beta != "0"); kind != "exact") settings.emplace_back("data", kind);
    return settings;
  }

  std::string scalar(std::string_view key) const {
    const int64_t code = fill_code(*globals_, key, fill::two);
    if (code <= fill::two) return std::to_string(code);
    if (code == fill::minus_one) return "-1";
    // A fixed integer stands for the random one, so that a file always means the same cases.
    if (code == fill::random) return is_complex() ? "3-2i" : "3";
    refuse(*globals_->find(key), "a scalar's code must be 0, 1, 2, 3 or 17");
  }

  // Our own values replace Tensile's, since a constant or a pattern hides faults. They are of the kind that it asks
  // for.
  std::string_view data_kind(bool reads_c) const {
    const int64_t both = fill_code(*globals_, "DataInitTypeAB", fill::random);
    const int64_t c = fill_code(*globals_, "DataInitTypeC", fill::random);
    const std::array codes{fill_code(*globals_, "DataInitTypeA", both), fill_code(*globals_, "DataInitTypeB", both),
                           reads_c ? c : fill::random};
    if (element_type(gemm_->input).is_integer) return "exact";
    if (std::ranges::any_of(codes, fill::is_extreme)) return "extreme";
    return std::ranges::any_of(codes, fill::is_fraction) ? "real" : "exact";
  }

  const YamlNode* type_;
  const YamlNode* globals_;
  const GemmTypes* gemm_ = nullptr;
  std::array<bool, 2> is_transposed_{};
  bool separate_d_ = true;
  bool is_batched_ = false;
};

// Problems in a row that set the same options share a walk, whose last axis is a table of them.
void add_walks(const ProblemType& type, const std::vector<Size>& sizes, Suite& suite) {
  const WalkText shared = type.start_walk();
  AxisText* table = nullptr;
  for (const Size& size : sizes) {
    const Settings row = type.settings_for(size);
    if (table == nullptr ||
        !std::ranges::equal(table->options, row, {}, &Located::text, &Settings::value_type::first)) {
      table = &suite.emplace_back(shared).axes.emplace_back();
      for (const auto& setting : row) table->options.push_back({setting.first});
    }
    for (const auto& setting : row) table->values.push_back({setting.second});
  }
}

}  // namespace

Suite suite_of(const YamlNode& configuration) {
  const YamlNode* benchmarks = configuration.find("BenchmarkProblems");
  if (benchmarks == nullptr)
    throw UsageError(configuration.place, "this is not a Tensile configuration: it has no BenchmarkProblems");
  const YamlNode nothing{.place = configuration.place};
  const YamlNode* given = configuration.find("GlobalParameters");
  const YamlNode& globals = given != nullptr ? *given : nothing;
  globals.entries("GlobalParameters");

  Suite suite;
  size_t room = most_problems;
  for (const auto& benchmark : benchmarks->items(benchmarks->key)) {
    const auto& parts = benchmark.items("an item of BenchmarkProblems (a problem type, then size groups)");
    if (parts.empty()) throw UsageError(benchmark.place, "an item of BenchmarkProblems has no problem type");
    const ProblemType type(parts[0], globals);
    // A problem type alone has one group, of the default sizes.
    for (size_t i = 1; i < std::max<size_t>(2, parts.size()); ++i) {
      auto sizes = read_sizes(i < parts.size() ? parts[i] : nothing, type.is_batched(), room);
      room -= sizes.size();
      if (globals.flag_at("SortProblems", false))
        std::ranges::stable_sort(sizes, {},
                                 [](const Size& size) { return std::tuple(size.m, size.n, size.batch, size.k); });
      add_walks(type, sizes, suite);
    }
  }
  if (suite.empty()) throw UsageError(benchmarks->place, "BenchmarkProblems lists no problems");
  return suite;
}

}  // namespace ksweep::tensile
