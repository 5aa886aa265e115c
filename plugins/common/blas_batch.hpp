// Batches of any BLAS routine. Libraries all derive a batched function from the plain one in the same two ways.
#pragma once

#include "common/blas_call.hpp"

namespace ksweep::plugin {

enum class BatchForm {
  single,    // the plain function, once
  loop,      // the plain function for each member
  strided,   // each operand has a stride as well
  pointers,  // each operand is a list of its members
};

// What follows the plain function's name in hipBLAS, cuBLAS and CLBlast.
inline const char* ending_of(BatchForm form) {
  return form == BatchForm::strided ? "StridedBatched" : form == BatchForm::pointers ? "Batched" : "";
}

// Which batched functions a library has for one routine.
struct BatchSupport {
  bool has_strided = false;
  bool has_pointers = false;

  // Every batch is accepted, but loops are not swept, since they would test nothing new in the library.
  std::vector<Option> options() const;
  BatchForm form_for(const Call& call) const;
  // For Backend::composition.
  std::string composition(const Call& call) const;
};

// The addresses of a routine's plain and batched functions. Each is null if the library lacks it.
struct BatchFunctions {
  void* plain = nullptr;
  void* strided = nullptr;
  void* pointers = nullptr;

  BatchSupport batches() const { return {strided != nullptr, pointers != nullptr}; }
  void* function_for(BatchForm form) const {
    return form == BatchForm::strided ? strided : form == BatchForm::pointers ? pointers : plain;
  }
};

// The rest needs the members' offsets, which are there from `prepare` on.

int64_t bytes_to_member(const ksweep_operand& operand, int64_t member);
// 1 if the members share the operand.
int64_t distinct_members(const ksweep_operand& operand);

}  // namespace ksweep::plugin
