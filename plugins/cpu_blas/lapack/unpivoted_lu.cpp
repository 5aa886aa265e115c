#include "cpu_blas/lapack/unpivoted_lu.hpp"

#include <algorithm>

#include "common/blas_batch.hpp"
#include "common/foreign_call.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

// A matrix from some element on.
struct Corner {
  std::byte* data;
  int64_t leading;
  int64_t element_bytes;

  Corner at(int64_t row, int64_t column) const {
    return {data + (row + column * leading) * element_bytes, leading, element_bytes};
  }
};

class LuOfMember {
 public:
  LuOfMember(const UnpivotedLu& routines, const Call& call, int64_t member)
      : routines_(routines), type_(call.operand("A").type), call_(&call), member_(member) {}

  // Each returns `info`.
  int32_t factor_dense() { return factor(operand("A", "lda"), call_->integer("M"), call_->integer("N")); }

  int32_t factor_blocks() {
    const int64_t nb = call_->integer("nb");
    int32_t info = 0;
    for (int64_t k = 0; nb > 0 && k < call_->integer("nblocks"); ++k) {
      const Corner diagonal = operand("B", "ldb").at(0, k * nb);
      if (k > 0)
        subtract_product(operand("A", "lda").at(0, (k - 1) * nb), operand("C", "ldc").at(0, (k - 1) * nb), diagonal,
                         nb);
      const int32_t own_info = factor(diagonal, nb, nb);
      if (info == 0 && own_info != 0) info = static_cast<int32_t>(k * nb + own_info);
      if (k + 1 < call_->integer("nblocks")) divide(diagonal, operand("C", "ldc").at(0, k * nb), nb);
    }
    return info;
  }

  void solve_blocks() {
    const int64_t nb = call_->integer("nb");
    const int64_t nrhs = call_->integer("nrhs");
    const int64_t count = nb > 0 && nrhs > 0 ? call_->integer("nblocks") : 0;
    const auto x = [&](int64_t k) { return operand("X", "ldx").at(0, k * nrhs); };
    for (int64_t k = 0; k < count; ++k) {
      if (k > 0) subtract_product(operand("A", "lda").at(0, (k - 1) * nb), x(k - 1), x(k), nrhs);
      divide(operand("B", "ldb").at(0, k * nb), x(k), nrhs);
    }
    for (int64_t k = count - 2; k >= 0; --k) subtract_product(operand("C", "ldc").at(0, k * nb), x(k + 1), x(k), nrhs);
  }

 private:
  Corner operand(const char* name, const char* leading) const {
    return {call_->data<std::byte>(name) + bytes_to_member(call_->operand(name), member_), call_->integer(leading),
            static_cast<int64_t>(element_size(type_))};
  }

  // A zero pivot leaves its column undivided.
  int32_t factor(Corner a, int64_t rows, int64_t columns) {
    if (rows == 0 || columns == 0) return 0;
    if (std::min(rows, columns) == 1) {
      if (is_zero(a.data)) return 1;
      invoke(routines_.trsm, "RUNN", {rows - 1, 1}, 1, {a, a.at(1, 0)});
      return 0;
    }
    const int64_t half = std::min(rows, columns) / 2;
    const int32_t first_info = factor(a, rows, half);
    invoke(routines_.trsm, "LLNU", {half, columns - half}, 1, {a, a.at(0, half)});
    invoke(routines_.gemm, "NN", {rows - half, columns - half, half}, -1,
           {a.at(half, 0), a.at(0, half), a.at(half, half)});
    const int32_t second_info = factor(a.at(half, half), rows - half, columns - half);
    return first_info != 0 || second_info == 0 ? first_info : static_cast<int32_t>(half + second_info);
  }

  void subtract_product(Corner block, Corner right, Corner from, int64_t columns) {
    invoke(routines_.gemm, "NN", {call_->integer("nb"), columns, call_->integer("nb")}, -1, {block, right, from});
  }

  void divide(Corner factors, Corner block, int64_t columns) {
    for (const auto* letters : {"LLNU", "LUNN"})
      invoke(routines_.trsm, letters, {call_->integer("nb"), columns}, 1, {factors, block});
  }

  bool is_zero(const std::byte* element) const {
    const auto is_zero_part = [&](size_t part) {
      return real_type(type_) == KSWEEP_TYPE_F32 ? reinterpret_cast<const float*>(element)[part] == 0
                                                 : reinterpret_cast<const double*>(element)[part] == 0;
    };
    return is_zero_part(0) && (!is_complex(type_) || is_zero_part(1));
  }

  // Both routines take letters, sizes, alpha and then matrices. A third matrix follows a beta, which is 1.
  void invoke(void* routine, std::string_view letters, std::initializer_list<int64_t> sizes, double alpha,
              std::initializer_list<Corner> matrices) {
    foreign_.clear();
    for (const char& letter : letters) foreign_.add_pointer(&letter);
    for (const int64_t& size : sizes) foreign_.add_pointer(&size);
    int place = 0;
    for (const Corner& matrix : matrices) {
      if (place % 2 == 0) {
        foreign_.add_number(type_, place == 0 ? alpha : 1);
        foreign_.pass_by_address();
      }
      foreign_.add_pointer(matrix.data);
      foreign_.add_pointer(&matrix.leading);
      ++place;
    }
    for (size_t i = 0; i < letters.size(); ++i) foreign_.add_integer(1);  // the lengths of Fortran's strings
    foreign_.finish(routine, 0);
    foreign_.invoke();
  }

  UnpivotedLu routines_;
  ksweep_type type_;
  const Call* call_;
  int64_t member_;
  ForeignCall foreign_;
};

}  // namespace

void UnpivotedLu::run(const Call& call) const {
  for (int64_t member = 0; member < call.operand("A").batch_count; ++member) {
    LuOfMember lu(*this, call, member);
    if (call.has("nrhs")) {
      lu.solve_blocks();
    } else {
      call.data<int32_t>("info")[call.operand("info").batch_offsets[member]] =
          call.has("nblocks") ? lu.factor_blocks() : lu.factor_dense();
    }
  }
}

}  // namespace ksweep::plugin
