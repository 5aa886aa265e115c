#pragma once

#include <memory>
#include <string>
#include <vector>

#include "function/function.hpp"
#include "function/meaning.hpp"
#include "operands/operand.hpp"
#include "space/case.hpp"

namespace ksweep {

class BackendCalls;

// An operand's place among its problem's.
using OperandId = size_t;

// A case made concrete: every option's value, the operands, and what the call must do to them.
class Problem {
 public:
  Problem() = default;
  explicit Problem(BackendCalls& backend) : backend_(&backend) {}

  // Replaces whatever this held, reusing its memory.
  void resolve(const Function& function, const Case& subject);

  // Empty for a legal call. Nothing else is meaningful for an illegal one.
  const std::string& broken_rule() const { return broken_rule_; }
  const Function& function() const { return *function_; }
  // One for each option of the function, with the defaults filled in.
  const std::vector<Value>& arguments() const { return arguments_; }
  const std::vector<OperandSpec>& operands() const { return operands_; }
  Meaning* meaning() const { return meaning_.get(); }
  double operations() const { return operations_; }
  const ElementType& compute_type() const { return *compute_type_; }
  DataKind data_kind() const;  // never plain `extreme`
  Guard guard() const;
  // The inputs hold Inf or NaN, for which the function defines no result. The call must return, but may refuse.
  bool has_undefined_result() const { return has_undefined_result_; }
  // Equal for two cases that pose the same problem, however they were spelt and whichever backend they are for.
  uint64_t key() const;

  // The rest is for Function::describe.

  const ElementType& type() const { return *function_->type; }
  // Null outside a worker.
  BackendCalls* backend() const { return backend_; }
  bool has(std::string_view option) const { return function_->space.find(option).has_value(); }
  int64_t integer(std::string_view option) const { return std::get<int64_t>(argument(option)); }
  bool is(std::string_view option, std::string_view word) const {
    return std::get<Word>(argument(option)).text() == word;
  }
  // Rounded to the compute type, as the library will see it.
  Scalar scalar(std::string_view option);
  Scalar unrounded(std::string_view option) const { return std::get<Scalar>(argument(option)); }

  const Value& argument(std::string_view option) const { return arguments_[index_of(option)]; }
  // Gives an option the value that it derives, or its one spelling among several that mean the same.
  void settle(std::string_view option, const Value& value) { arguments_[index_of(option)] = value; }

  void require(bool holds, std::string_view rule);
  OperandId add(OperandSpec operand);
  // Removes the operand that was added last. The call gets operand `id` in its place, under the removed one's name.
  void merge_last_into(OperandId id);
  OperandSpec& operand(OperandId id) { return operands_[id]; }
  // Gives a leading dimension its least value if it was not set, and returns its value, which may be too small.
  int64_t leading_dimension(std::string_view option, int64_t least);

  void leave_result_undefined() { has_undefined_result_ = true; }
  void compute_in(const ElementType& other) { compute_type_ = &other; }
  void set_meaning(std::unique_ptr<Meaning> what, double operation_count);
  // The meaning that `describe` gives to a new problem with the same arguments.
  std::unique_ptr<Meaning> meaning_by(const std::function<void(Problem&)>& describe) const;

 private:
  size_t index_of(std::string_view option) const;
  size_t choice_index(Role role) const;
  void check_value(const Option& option, const Value& value);

  BackendCalls* backend_ = nullptr;
  const Function* function_ = nullptr;
  std::vector<Value> arguments_;
  std::vector<OperandSpec> operands_;
  std::unique_ptr<Meaning> meaning_;
  const ElementType* compute_type_ = nullptr;
  double operations_ = 0;
  bool has_undefined_result_ = false;
  std::string broken_rule_;
};

}  // namespace ksweep
