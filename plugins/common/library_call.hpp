#pragma once

#include <functional>

#include "common/argument_list.hpp"
#include "common/foreign_call.hpp"

namespace ksweep::plugin {

// A call of a library's function with an ArgumentList. It keeps the lists that the arguments point to.
class LibraryCall {
 public:
  // Gives each argument that is an address, and that of an operand_value, for one member of a batch.
  using Locator = std::function<const void*(const PassedArgument&, int64_t member)>;

  explicit LibraryCall(Locator locate) : locate_(std::move(locate)) {}

  // `list` must outlive the calls. `result` is a type from plugin.h, or 0 for void.
  void bind(const ArgumentList& list, int64_t member, void* function, ksweep_type result);
  void invoke() { call_.invoke(); }
  void invoke_on_stack_of(uint32_t word) { call_.invoke_on_stack_of(word); }
  // Throws Error if the function wrote to an integer, a letter or a scalar that it took by address. They are the
  // caller's, and may be constants.
  void require_unchanged_arguments() const;
  const void* result() const { return call_.result(); }
  int64_t integer_result() const { return call_.integer_result(); }

 private:
  void add(const PassedArgument& argument, int64_t member);
  void add_list(const PassedArgument& argument);

  Locator locate_;
  const ArgumentList* list_ = nullptr;
  ForeignCall call_;
  std::vector<std::vector<std::byte>> lists_;
};

}  // namespace ksweep::plugin
