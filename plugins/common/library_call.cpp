#include "common/library_call.hpp"

namespace ksweep::plugin {

void LibraryCall::bind(const ArgumentList& list, int64_t member, void* function, ksweep_type result) {
  list_ = &list;
  call_.clear();
  lists_.clear();
  for (const PassedArgument& argument : list.arguments()) {
    add(argument, member);
    if (argument.by_address) call_.pass_by_address();
  }
  call_.finish(function, result);
}

void LibraryCall::add(const PassedArgument& argument, int64_t member) {
  using enum PassedArgument::Kind;
  const ksweep_operand* given = argument.operand;
  switch (argument.kind) {
    case integer:
    case letter:
    case letter_length: return call_.add_integer(argument.integer);
    case scalar: return call_.add_number(argument.scalar.type, argument.scalar.value);
    case operand_value: return call_.add_number(given->type, element_type(given->type).read(locate_(argument, member)));
    case offset: return call_.add_integer(given->offset + given->batch_offsets[member]);
    case scalar_list:
    case offset_list: return add_list(argument);
    default: return call_.add_pointer(locate_(argument, member));
  }
}

void LibraryCall::add_list(const PassedArgument& argument) {
  const ksweep_operand* operand = argument.operand;
  const size_t size = operand != nullptr ? sizeof(int64_t) : element_size(argument.scalar.type);
  auto& bytes = lists_.emplace_back(list_->members() * size);
  for (int64_t member = 0; member < list_->members(); ++member) {
    if (operand != nullptr) {
      const int64_t offset = operand->offset + operand->batch_offsets[member];
      std::memcpy(&bytes[member * size], &offset, size);
    } else {
      element_type(argument.scalar.type).write(argument.scalar.value, &bytes[member * size]);
    }
  }
  call_.add_pointer(bytes.data());
}

void LibraryCall::require_unchanged_arguments() const {
  if (const auto place = call_.changed_argument())
    throw Error(KSWEEP_STRAY_WRITE, "the argument " + std::string(list_->arguments().at(*place).name) + " was changed");
}

}  // namespace ksweep::plugin
