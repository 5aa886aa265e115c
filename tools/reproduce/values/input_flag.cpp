// --input NAME=FILE, in the host.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "base/word_list.hpp"
#include "cli/run_addition.hpp"
#include "reports/output_file.hpp"
#include "reports/terminal.hpp"
#include "supervisor/replay.hpp"
#include "tools/reproduce/scratch_folder.hpp"
#include "tools/reproduce/values/operand_arrays.hpp"
#include "tools/reproduce/values/sized_case.hpp"

namespace ksweep {
namespace {

// Null if the type can hold it. Rounding is no obstacle.
const char* obstacle_to_storing(Scalar value, const ElementType& type) {
  if (value.imag() != 0 && !type.is_complex()) return "complex";
  if (type.is_integer && value.real() != std::floor(value.real())) return "no integer";
  const auto overflows = [&](double part) {
    return type.is_integer ? part > type.largest() || part < -type.largest() - 1
                           : std::isfinite(part) && !std::isfinite(type.round(part));
  };
  return overflows(value.real()) || overflows(value.imag()) ? "too large" : nullptr;
}

// What --save writes has NaN where a solver must not read: in one triangle, or in the last rows.
bool has_nonfinite_data(const Array& array) {
  const int64_t columns = array.extents.size() < 2 ? 1 : array.extents.back();
  const auto count = std::ssize(array.values);
  const auto first = std::ranges::find_if_not(array.values, is_finite<double>) - array.values.begin();
  const auto is_nan_just_where = [&](auto is_unread) {
    for (int64_t at = 0; at < count; ++at) {
      if (is_unread(at / columns, at % columns) ? !std::isnan(array.values[at].real()) : !is_finite(array.values[at]))
        return false;
    }
    return true;
  };
  const bool is_square = columns > 1 && count == columns * columns;
  return first < count && !(is_square && (is_nan_just_where(std::less()) || is_nan_just_where(std::greater()))) &&
         (is_square || first == 0 || !is_nan_just_where([&](int64_t row, int64_t) { return row >= first / columns; }));
}

class InputFlag : public RunAddition {
 public:
  void add_flags(std::vector<Flag>& flags, bool is_sweep) override {
    if (is_sweep) return;
    add_group(flags, "Cases",
              {{"--input", "NAME=FILE",
                "take an operand and its sizes from a .npy, Matrix Market or CSV file; repeatable", &texts_}});
  }

  void prepare(Selection& selection, SessionSettings& settings) override {
    unsetenv(given_operands_variable);
    if (texts_.empty()) return;
    for (const auto& text : texts_) read(text);
    wire::Writer bytes;
    bytes(given_);
    const auto path = folder_.emplace().path() + "/operands";
    OutputFile file(path);
    file.write(bytes.bytes());
    file.commit();
    setenv(given_operands_variable, path.c_str(), 1);
    for (const auto& operand : given_) selection.files.push_back(operand.path);
    settings.diagnoses = false;  // a smaller case would not have these values
  }

  void adjust(const Backend& backend, std::vector<BoundWalk>& walks) override {
    constexpr uint64_t most_cases = 10'000;
    if (given_.empty()) return;
    const auto cases = product_of_each(std::exchange(walks, {}));
    if (cases->size() > most_cases)
      throw UsageError("--input", fmt::format("the limit is {} cases", with_commas(most_cases)));
    std::set<std::string> read_names;
    for (uint64_t index = 0; index < cases->size(); ++index) {
      Case subject;
      cases->write_case(index, subject);
      const Function& function = *backend.offering().entry_of(*subject.space).function;
      Problem problem;
      subject = sized_for(given_, function, std::move(subject), problem);
      for (const auto& operand : given_) {
        const OperandSpec& spec = problem.operands()[operand.place_in(problem).value()];
        if (spec.access != Access::write) read_names.insert(operand.name);
        if (checked_.emplace(&operand, spec.type, spec.layout.shape.below, spec.layout.shape.above).second)
          check_values(operand, spec);
        if (spec.layout.step == 0 || (function.family == "rotm" && spec.name == std::string_view("param")))
          throw UsageError("--input", fmt::format("in this case, {} follows from the options", spec.name));
      }
      if (is_listed("trsv tbsv tpsv trsm", function.family) && problem.is("diag", "nonunit")) require_regular(problem);
      if (function.group == "solvers") require_related_inputs(problem);
      mark_as_given(subject);
      BoundWalk& walk = walks.emplace_back(BoundWalk{subject.space, {}});
      for (const auto& [option, value] : subject.settings) walk.axes.emplace_back(option, std::vector{value});
    }
    for (const auto& operand : given_) {
      if (cases->size() > 0 && !read_names.contains(operand.name))
        throw UsageError("--input",
                         fmt::format("{} is only written, so no case would read {}", operand.name, operand.path));
    }
  }

 private:
  void read(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == text.size())
      throw UsageError("--input", fmt::format("'{}' should name an operand and a file, as in A=matrix.npy", text));
    const std::string name(trim(text.substr(0, equals)));
    const auto path = with_home(text.substr(equals + 1));
    if (std::ranges::count(given_, name, &GivenOperand::name) > 0)
      throw UsageError("--input", name + " is given twice");
    const Array& array = given_.emplace_back(GivenOperand{name, path, read_array(path)}).array;
    if (!array.remark.empty())
      print_error(fmt::format("{} is {}, {}", path, fmt::join(array.extents, " x "), array.remark));
    further_replay_flags().insert(further_replay_flags().end(), {"--input", name + "=" + path});
    hash_ = hash_of(std::as_bytes(std::span(array.values)), hash_);
    has_nonfinite_ |= has_nonfinite_data(array);
  }

  static void check_values(const GivenOperand& given, const OperandSpec& spec) {
    const Elements operand = outline_of(spec);
    const auto& values = given.array.values;
    std::vector<bool> is_used(values.size());
    for_each_stored(operand, [&](int64_t /*at*/, int64_t place, int64_t row, int64_t column) {
      const Scalar value = values[place %= std::ssize(values)];
      is_used[place] = true;
      if (const char* obstacle = obstacle_to_storing(value, *spec.type)) {
        throw UsageError(given.path,
                         fmt::format("{} is {}, which is {}, and {} holds {}", operand.name_of(row, column),
                                     element_type(value.imag() == 0 ? KSWEEP_TYPE_F64 : KSWEEP_TYPE_C64).text_of(value),
                                     obstacle, spec.name, spec.type->name));
      }
      if (operand.shape.symmetry == Symmetry::none) return;
      const int64_t mirror = place + (column - row) * (operand.shape.columns - 1);
      if (values[mirror] == (operand.shape.symmetry == Symmetry::hermitian ? conj(value) : value))
        is_used[mirror] = true;
    });
    size_t ignored = 0;
    for (size_t place = 0; place < values.size(); ++place) {
      const bool is_implied_one =
          operand.shape.unit_diagonal && values[place] == 1.0 && place % (operand.shape.columns + 1) == 0;
      ignored += !is_used[place] && values[place] != 0.0 && is_finite(values[place]) && !is_implied_one ? 1 : 0;
    }
    if (ignored > 0)
      print_error(fmt::format("{}: the routine ignores {} outside the triangle or band of {}", given.path,
                              counted(ignored, "value"), spec.name));
  }

  void require_regular(const Problem& problem) const {
    for (const auto& [name, path, array] : given_) {
      const int64_t order = problem.operands()[0].layout.shape.rows;
      for (int64_t at = 0; same_letters(name, "A") && at < std::ssize(array.values); ++at) {
        const int64_t row = at / order % order;
        if (row != at % order || problem.type().round(std::abs(array.values[at])) != 0) continue;
        throw UsageError(path, fmt::format("A({0},{0}) is 0, and BLAS defines no solution for a singular matrix", row));
      }
    }
  }

  // A solver's inputs are made to fit each other, as reflectors and their tau do. Only right-hand sides stand alone.
  void require_related_inputs(const Problem& problem) const {
    for (size_t i = 0; i < problem.operands().size(); ++i) {
      const OperandSpec& spec = problem.operands()[i];
      const bool is_given = std::ranges::any_of(given_, [&](const auto& one) { return one.place_in(problem) == i; });
      const bool stands_alone = is_listed("B C rcond", spec.name) && spec.layout.shape.symmetry == Symmetry::none;
      if (is_given || stands_alone || spec.access == Access::write || spec.layout.shape.count() == 0) continue;
      throw UsageError("--input", fmt::format("{} also reads {}, so give that too; --save writes an example",
                                              problem.function().space.function, spec.name));
    }
  }

  // The draw makes it another problem than the one with ksweep's own values, so that the two are never compared.
  void mark_as_given(Case& subject) const {
    const auto set_unless_named = [&](const char* option, const Value& value) {
      const auto place = subject.space->find(option);
      if (place && std::ranges::count(subject.settings, *place, &Setting::option) == 0) subject.set(*place, value);
    };
    set_unless_named("data", Word("real"));
    if (has_nonfinite_) set_unless_named("matrix", Word("nan"));
    set_unless_named("draw", static_cast<int64_t>(1'000'000'000 + hash_ % 1'000'000'000));
  }

  std::vector<std::string> texts_;
  std::vector<GivenOperand> given_;
  std::optional<ScratchFolder> folder_;
  std::set<std::tuple<const GivenOperand*, const ElementType*, int64_t, int64_t>> checked_;
  uint64_t hash_ = 0;
  bool has_nonfinite_ = false;
};

const Registered<MakeRunAddition> input_entry(10, make_addition<InputFlag>);

}  // namespace
}  // namespace ksweep
