#include "tools/ktest/same_kernel.hpp"

#include <utility>

namespace ksweep {
namespace {

// For real numbers, c is t.
std::string meaning_of(const Value& flag, const Function& function) {
  const auto word = to_text(flag);
  return word == "c" && !function.type->is_complex() ? "t" : word;
}

}  // namespace

// Sizes, offsets and scalars may always be arguments, and functions may share their kernels.
std::optional<SameKernelCheck::Repeat> SameKernelCheck::next(const Function& function, const Case& subject,
                                                             const BackendProgram& program) {
  const Function* const earlier_function = std::exchange(function_, &function);
  const Case earlier = std::exchange(subject_, subject);
  if (std::exchange(kernel_, program.kernel) != program.kernel || !program.kernel) return std::nullopt;
  if (earlier_function->type != function.type) return Repeat{"precision"};
  for (size_t i = 0; earlier_function == &function && i < function.space.options.size(); ++i) {
    const Option& option = function.space.options[i];
    if (option.role == Role::flag && std::ranges::count(program.run_time_flags, option.name) == 0 &&
        meaning_of(earlier.get(i), function) != meaning_of(subject.get(i), function)) {
      return Repeat{option.name};
    }
  }
  return Repeat{};
}

}  // namespace ksweep
