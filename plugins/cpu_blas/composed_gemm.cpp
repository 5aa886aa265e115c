#include "cpu_blas/composed_gemm.hpp"

#include <Eigen/Core>

#include "common/element_size.hpp"
#include "common/library_gemm.hpp"

namespace ksweep::plugin {
namespace {

// Calls visit with a pointer of the element's own type.
template <class Visit>
void with_element(const ksweep_operand& matrix, int64_t row, int64_t column, Visit visit) {
  void* element = static_cast<std::byte*>(matrix.data) +
                  (row * matrix.strides[0] + column * matrix.strides[1]) * element_size(matrix.type);
  switch (matrix.type) {
    case KSWEEP_TYPE_F32: return visit(static_cast<float*>(element));
    case KSWEEP_TYPE_F64: return visit(static_cast<double*>(element));
    case KSWEEP_TYPE_C32: return visit(static_cast<std::complex<float>*>(element));
    case KSWEEP_TYPE_C64: return visit(static_cast<std::complex<double>*>(element));
    case KSWEEP_TYPE_F16: return visit(static_cast<Eigen::half*>(element));
    case KSWEEP_TYPE_BF16: return visit(static_cast<Eigen::bfloat16*>(element));
    case KSWEEP_TYPE_I8: return visit(static_cast<int8_t*>(element));
    default: return visit(static_cast<int32_t*>(element));
  }
}

void convert(const ksweep_operand& from, const ksweep_operand& to, bool conjugates) {
  for (int64_t row = 0; row < from.extents[0]; ++row) {
    for (int64_t column = 0; column < from.extents[1]; ++column) {
      std::complex<double> value;
      with_element(from, row, column, [&]<class Element>(const Element* element) {
        if constexpr (Eigen::NumTraits<Element>::IsComplex) {
          value = conjugates ? std::conj(*element) : *element;
        } else {
          value = static_cast<double>(*element);
        }
      });
      with_element(to, row, column, [&]<class Element>(Element* element) {
        if constexpr (Eigen::NumTraits<Element>::IsComplex) {
          *element = Element(value);
        } else {
          *element = static_cast<Element>(value.real());
        }
      });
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

std::vector<std::string> gemms_composed_of(const BlasRoutine& routine) {
  if (routine.name == "sgemm") return {"hgemm", "gemm_hhs", "gemm_hss", "gemm_bbs", "gemm_bss"};
  if (routine.name == "dgemm") return {"gemm_i8ii"};
  return {};
}

bool needs_composing(const BlasRoutine& routine, const Call& call) {
  return call.function() != routine.name || has_gemm_extras(call);
}

std::string composed_gemm_text(const BlasRoutine& routine, const Call& call) {
  const auto calls = (call.integer("batch") > 1 ? "a loop over " : "") + routine.name;
  if (call.function() != routine.name) return calls + " on widened copies";
  const auto changed = gemm_composition(call, calls);
  return changed.empty() && call.integer("batch") > 1 ? calls : changed;
}

void run_composed_gemm(const BlasRoutine& routine, const CpuLibrary::Entry& entry, const Call& call) {
  const bool by_rows = call.text("order") == "row";
  Arguments arguments(call.abi());
  for (const char* scalar : {"alpha", "beta"}) {
    if (call.abi().compute_type == KSWEEP_TYPE_F16)
      arguments[scalar].real = static_cast<double>(static_cast<Eigen::half>(call.real(scalar)));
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
