#pragma once

#include <span>
#include <utility>
#include <vector>

#include "common/blas_batch.hpp"
#include "common/convention.hpp"

namespace ksweep::plugin {

// One argument, as a library's function takes it.
struct PassedArgument {
  enum class Kind {
    integer,
    letter,         // in `integer`
    letter_length,  // Fortran's hidden argument
    scalar,
    scalar_list,    // the scalar once for each member of a batch
    operand_value,  // the one element of an operand in host memory
    offset,         // of an operand in its buffer, in elements
    offset_list,
    // Addresses, which only the backend knows.
    operand,
    member_list,  // the addresses of an operand's members
    buffer,
    result,
    scratch,  // any other address of a solver: a workspace, an info that is no operand, or a function
    handle,
    queue,
    event,
  };

  const char* name = "";
  Kind kind = Kind::integer;
  bool by_address = false;  // of an integer, a letter or a scalar
  int64_t integer = 0;
  const ksweep_operand* operand = nullptr;
  BlasScalar scalar{};
};

// The arguments of one call in one convention. LibraryCall makes the call with them, and CallText writes it as C++.
// It reuses its memory.
class ArgumentList {
 public:
  // A row-major `call` is made column-major if the convention has no order. `members` is the size of the batch.
  void read(const Convention& convention, BlasCall& call, BatchForm form = BatchForm::single, int64_t members = 1);
  // Of one member of a solver's batch. It has an argument for each parameter, in the same places. `scratch_sizes` has
  // the value of each scratch_size parameter in its place.
  void read(const Convention& convention, const Signature& solver, const Call& call,
            std::span<const int64_t> scratch_sizes);

  const std::vector<PassedArgument>& arguments() const { return arguments_; }
  // Changes an integer or a letter, and returns the value that it had.
  int64_t replace(size_t place, int64_t value) { return std::exchange(arguments_.at(place).integer, value); }
  int64_t members() const { return members_; }
  // The vectors that must be conjugated before the call and again after it.
  const std::vector<const ksweep_operand*>& conjugated() const { return conjugated_; }
  // The result, if the function returns it. Otherwise null.
  const ksweep_operand* returned() const { return returned_; }

 private:
  using Kind = PassedArgument::Kind;

  void start(const Convention& convention, BatchForm form, int64_t members);
  void add_blas_arguments(const BlasCall& call, size_t first);
  void add_flag(const char* name, BlasFlag flag, bool is_listed);
  void add_integer(const char* name, int64_t value, bool is_listed = false);
  void add_scalar(const char* name, const BlasScalar& scalar);
  void add_operand(const char* name, const ksweep_operand* operand, bool is_number);
  void add_option(const Signature& solver, const Parameter& parameter, const ksweep_argument& option);
  void add_result();
  void add_letter_lengths();
  bool has_lists(Convention::Lists kind) const { return form_ == BatchForm::pointers && convention_.lists == kind; }

  Convention convention_;
  BatchForm form_ = BatchForm::single;
  int64_t members_ = 1;
  std::vector<PassedArgument> arguments_;
  std::vector<const ksweep_operand*> conjugated_;
  const ksweep_operand* returned_ = nullptr;
};

}  // namespace ksweep::plugin
