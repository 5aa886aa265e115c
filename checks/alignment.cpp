// --align, for a device with guard pages. Its libraries choose their kernels by the alignment of the operands.
#include "worker/conduct_check.hpp"

namespace ksweep {
namespace {

std::optional<OptionInfo> align_option_for(const BackendInfo& backend) {
  // A case that was found without a sanitizer can then be replayed under one.
  if (backend.guarding == KSWEEP_GUARDING_NONE) return std::nullopt;
  return OptionInfo{.name = std::string(align_option),
                    .kind = KSWEEP_OPTION_CHOICE,
                    .accepts = "element,16,256",
                    .walk = backend.has_guards() ? "" : "element",
                    .default_value = "element",
                    .help = "the bytes to which an operand that ends at a guard is aligned, unless the call needs more",
                    .is_condition = true};
}

const Registered<AddedOption> align_option_entry(-1, {align_option_for});  // before --calling, which is the last

}  // namespace
}  // namespace ksweep
