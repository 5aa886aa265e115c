#pragma once

#include <variant>
#include <vector>

#include "common/blas_flags.hpp"
#include "ksweep/plugin.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {

struct BlasScalar {
  std::complex<double> value;
  ksweep_type type;
};

struct BlasArgument {
  const char* name;
  std::variant<BlasFlag, int64_t, BlasScalar, const ksweep_operand*> value;
};

// The arguments of a call in Fortran's order, in a form that can be rewritten. It reuses its memory.
class BlasCall {
 public:
  void read(const Signature& routine, const Call& call);
  // Makes it a column-major call of the same routine with other arguments.
  void replace_arguments(std::vector<BlasArgument> arguments);

  const Signature& routine() const { return *routine_; }
  BlasFlag order() const { return order_; }
  const std::vector<BlasArgument>& arguments() const { return arguments_; }
  // What the routine returns, or null.
  const ksweep_operand* result() const { return result_; }
  // Throws Error if a size, leading dimension or increment needs more than 32 bits.
  static void require_32_bits(const Call& call);

  // Makes a row-major call the column-major one on the transposed matrices. Returns the vectors that must be conjugated
  // before the call and again after it.
  std::vector<const ksweep_operand*> make_column_major();

 private:
  BlasArgument* find(std::string_view name);
  BlasFlag* flag(std::string_view name);
  void swap_values(std::initializer_list<std::pair<std::string_view, std::string_view>> pairs);
  std::vector<const ksweep_operand*> flip_transposition(bool is_hermitian);
  std::vector<const ksweep_operand*> conjugate(std::initializer_list<std::string_view> names);

  const Signature* routine_ = nullptr;
  BlasFlag order_ = BlasFlag::column_major;
  std::vector<BlasArgument> arguments_;
  const ksweep_operand* result_ = nullptr;
  bool has_one_vector_ = false;  // complex x and y are the same memory, which must be conjugated only once
};

// The result of iamax or iamin as ksweep counts it, from one that counts from 1 and is 0 for no elements.
int64_t index_from_zero(int64_t from_one, const Call& call);

// Flips the signs of a complex vector's imaginary parts, in every member. `data` is where the operand's own would
// point.
void conjugate_vector(const ksweep_operand& vector, void* data);

}  // namespace ksweep::plugin
