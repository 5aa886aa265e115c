#pragma once

#include "cpu_blas/lapack/guarded_scratch.hpp"
#include "ksweep/plugin.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {

// A matrix of the host, which is stored by columns, in guarded memory as LAPACKE takes it by rows. Its unused parts
// travel both ways with the rest, so the host still sees what the call did to them.
class RowMajorCopy {
 public:
  // It needs no memory yet.
  void plan(const Signature& routine, const Parameter& matrix, const Call& call);
  // With as much padding as the host's has.
  int64_t leading_dimension() const { return leading_; }

  // Of null: zeros.
  std::byte* copy_of(std::byte* by_columns, bool guards_start);
  // Throws Error if the call wrote to the padding.
  void copy_back() const;

  // The same in C, for a stand-alone program. The loops run over i and j.
  struct Formulas {
    int64_t elements;
    std::string loops;
    std::string by_columns;
    std::string by_rows;
    std::string padding_loops;  // empty if there is none
  };
  Formulas formulas() const;

 private:
  // Calls move(byte by columns, byte by rows) for each element.
  template <class Move>
  void for_each_element(Move move) const;

  enum class Form { rectangle, upper_packed, lower_packed };

  const char* name_ = "";
  Form form_ = Form::rectangle;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  int64_t column_step_ = 0;
  int64_t leading_ = 0;
  size_t element_bytes_ = 0;
  GuardedScratch memory_;
  std::byte* by_columns_ = nullptr;
  std::byte* by_rows_ = nullptr;
};

}  // namespace ksweep::plugin
