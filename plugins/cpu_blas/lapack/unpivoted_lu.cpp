#include "cpu_blas/lapack/unpivoted_lu.hpp"

#include <algorithm>

#include "common/blas_batch.hpp"
#include "common/foreign_call.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

class LuOfMember {
 public:
  LuOfMember(const UnpivotedLu& routines, const Call& call, int64_t member)
      : routines_(routines),
        type_(call.operand("A").type),
        data_(call.data<std::byte>("A") + bytes_to_member(call.operand("A"), member)),
        leading_(call.integer("lda")) {}

  // Factors the part that starts at (start, start), and returns `info`. A zero pivot leaves its column undivided.
  int32_t factor(int64_t start, int64_t rows, int64_t columns) {
    if (rows == 0 || columns == 0) return 0;
    if (std::min(rows, columns) == 1) {
      if (is_zero(at(start, start))) return static_cast<int32_t>(start + 1);
      invoke(routines_.trsm, "RUNN", {rows - 1, 1}, 1, {at(start, start), at(start + 1, start)});
      return 0;
    }
    const int64_t half = std::min(rows, columns) / 2;
    const int64_t middle = start + half;
    const int32_t first_info = factor(start, rows, half);
    invoke(routines_.trsm, "LLNU", {half, columns - half}, 1, {at(start, start), at(start, middle)});
    invoke(routines_.gemm, "NN", {rows - half, columns - half, half}, -1,
           {at(middle, start), at(start, middle), at(middle, middle)});
    const int32_t second_info = factor(middle, rows - half, columns - half);
    return first_info != 0 ? first_info : second_info;
  }

 private:
  std::byte* at(int64_t row, int64_t column) const { return data_ + (row + column * leading_) * element_size(type_); }

  bool is_zero(const std::byte* element) const {
    const auto is_zero_part = [&](size_t part) {
      return real_type(type_) == KSWEEP_TYPE_F32 ? reinterpret_cast<const float*>(element)[part] == 0
                                                 : reinterpret_cast<const double*>(element)[part] == 0;
    };
    return is_zero_part(0) && (!is_complex(type_) || is_zero_part(1));
  }

  // Both routines take letters, sizes, alpha and then matrices. A third matrix follows a beta, which is 1.
  void invoke(void* routine, std::string_view letters, std::initializer_list<int64_t> sizes, double alpha,
              std::initializer_list<std::byte*> matrices) {
    call_.clear();
    for (const char& letter : letters) call_.add_pointer(&letter);
    for (const int64_t& size : sizes) call_.add_pointer(&size);
    int place = 0;
    for (const std::byte* matrix : matrices) {
      if (place % 2 == 0) {
        call_.add_number(type_, place == 0 ? alpha : 1);
        call_.pass_by_address();
      }
      call_.add_pointer(matrix);
      call_.add_pointer(&leading_);
      ++place;
    }
    for (size_t i = 0; i < letters.size(); ++i) call_.add_integer(1);  // the lengths of Fortran's strings
    call_.finish(routine, 0);
    call_.invoke();
  }

  UnpivotedLu routines_;
  ksweep_type type_;
  std::byte* data_;
  int64_t leading_;
  ForeignCall call_;
};

}  // namespace

void UnpivotedLu::run(const Call& call) const {
  for (int64_t member = 0; member < call.operand("A").batch_count; ++member) {
    call.data<int32_t>("info")[call.operand("info").batch_offsets[member]] =
        LuOfMember(*this, call, member).factor(0, call.integer("M"), call.integer("N"));
  }
}

}  // namespace ksweep::plugin
