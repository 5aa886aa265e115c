#include "cpu_blas/composed_gemm.hpp"

#include <algorithm>

#include "common/library_gemm.hpp"
#include "signatures/gemm_types.hpp"

namespace ksweep::plugin {
namespace {

std::byte* element_at(const ksweep_operand& matrix, int64_t row, int64_t column) {
  return static_cast<std::byte*>(matrix.data) +
         (row * matrix.strides[0] + column * matrix.strides[1]) * element_size(matrix.type);
}

void convert(const ksweep_operand& from, const ksweep_operand& to, bool conjugates) {
  const ElementType& from_type = element_type(from.type);
  const ElementType& to_type = element_type(to.type);
  // A whole column or row is converted at once, if its elements are adjacent in both.
  const size_t along = from.strides[0] == 1 && to.strides[0] == 1 && from.extents[0] > 1 ? 0 : 1;
  const int64_t length =
      from.strides[along] == 1 && to.strides[along] == 1 ? std::max<int64_t>(1, from.extents[along]) : 1;
  std::vector<double> parts(length * from_type.parts);
  for (int64_t row = 0; row < from.extents[0]; row += along == 0 ? length : 1) {
    for (int64_t column = 0; column < from.extents[1]; column += along == 1 ? length : 1) {
      from_type.load(element_at(from, row, column), parts.size(), parts.data());
      for (size_t i = 1; conjugates && from_type.is_complex() && i < parts.size(); i += 2) parts[i] = -parts[i];
      to_type.store(parts.data(), parts.size(), element_at(to, row, column));
    }
  }
}

// One member of an operand, or a packed copy of it in the type that the library takes.
class Member {
 public:
  Member(const ksweep_operand& operand, int64_t index, bool by_rows)
      : original(operand), passed(operand), by_rows_(by_rows) {
    passed.batch_count = 1;
    passed.data = original.data =
        static_cast<std::byte*>(operand.data) + operand.batch_offsets[index] * element_size(operand.type);
  }
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;

  void use_copy(ksweep_type type) {
    const int64_t leading = std::max<int64_t>(1, original.extents[by_rows_ ? 1 : 0]);
    strides_ = {by_rows_ ? leading : 1, by_rows_ ? 1 : leading};
    copy_.resize((original.extents[0] * original.extents[1] + 1) * element_size(type));
    passed.type = type;
    passed.strides = strides_.data();
    passed.data = copy_.data();
  }
  bool is_copy() const { return !copy_.empty(); }
  int64_t leading() const { return passed.strides[by_rows_ ? 0 : 1]; }

  ksweep_operand original;
  ksweep_operand passed;

 private:
  bool by_rows_;
  std::array<int64_t, 2> strides_{};
  std::vector<std::byte> copy_;
};

// The call's arguments, changed to those of a plain gemm.
class Arguments {
 public:
  explicit Arguments(const ksweep_call& call) {
    for (const auto* const* argument = call.arguments; *argument != nullptr; ++argument) values_.push_back(**argument);
    for (const auto& value : values_) pointers_.push_back(&value);
    pointers_.push_back(nullptr);
  }
  ksweep_argument& operator[](std::string_view name) {
    return *std::ranges::find_if(values_, [&](const ksweep_argument& value) { return value.name == name; });
  }
  const ksweep_argument* const* data() const { return pointers_.data(); }

 private:
  std::vector<ksweep_argument> values_;
  std::vector<const ksweep_argument*> pointers_;
};

void pass_input(const Call& call, const std::string& name, ksweep_type type, Member& member, Arguments& arguments) {
  const auto transposition = call.text(("trans" + name).c_str());
  const bool conjugates = is_set(call, ("conj" + name).c_str());
  if (conjugates && transposition != "n") arguments["trans" + name].text = transposition == "t" ? "c" : "t";
  if (member.original.type == type && !(conjugates && transposition == "n")) return;
  member.use_copy(type);
  convert(member.original, member.passed, conjugates);
}

}  // namespace

std::vector<std::string> gemms_composed_of(const Signature& routine) {
  std::vector<std::string> names;
  for (const auto& gemm : gemm_types) {
    if (routine.facts.has_gemm_extras && !gemm.is_standard() && widened_for_blas(gemm.compute) == routine.type)
      names.emplace_back(gemm.name);
  }
  return names;
}

bool needs_composing(const Signature& routine, const Call& call) {
  return call.function() != routine.name || has_gemm_extras(call);
}

std::string composed_gemm_text(const Signature& routine, const Call& call) {
  const auto calls = (call.integer("batch") > 1 ? "a loop over " : "") + routine.name;
  if (call.function() != routine.name) return calls + " on widened copies";
  const auto changed = gemm_composition(call, calls);
  return changed.empty() && call.integer("batch") > 1 ? calls : changed;
}

void run_composed_gemm(const Signature& routine, const CpuLibrary::Entry& entry, const Call& call) {
  const bool by_rows = call.text("order") == "row";
  Arguments arguments(call.abi());
  if (const ElementType& type = element_type(call.abi().compute_type); type.part_bytes < sizeof(float)) {
    for (const char* scalar : {"alpha", "beta"}) arguments[scalar].real = type.round(call.real(scalar));
  }
  RoutineCall plain;
  for (int64_t index = 0; index < call.integer("batch"); ++index) {
    Member a(call.operand("A"), index, by_rows);
    Member b(call.operand("B"), index, by_rows);
    const Member c(call.operand("C"), index, by_rows);
    Member result(call.operand(is_set(call, "separateD") ? "D" : "C"), index, by_rows);
    pass_input(call, "A", routine.type, a, arguments);
    pass_input(call, "B", routine.type, b, arguments);
    if (result.original.type != routine.type) result.use_copy(routine.type);
    if (result.passed.data != c.original.data) convert(c.original, result.passed, false);
    result.passed.name = "C";
    arguments["lda"].integer = a.leading();
    arguments["ldb"].integer = b.leading();
    arguments["ldc"].integer = result.leading();

    const std::array<const ksweep_operand*, 4> operands{&a.passed, &b.passed, &result.passed, nullptr};
    const ksweep_call one{.struct_size = KSWEEP_CALL_SIZE,
                          .function = routine.name.c_str(),
                          .arguments = arguments.data(),
                          .operands = operands.data()};
    plain.prepare(routine, entry, Call(one));
    plain.run(Call(one));
    if (result.is_copy()) convert(result.passed, result.original, false);
  }
}

}  // namespace ksweep::plugin
