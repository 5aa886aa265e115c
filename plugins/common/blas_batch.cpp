#include "common/blas_batch.hpp"

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {

std::vector<Option> BatchSupport::options() const {
  return {{.name = "batch", .walk = has_strided || has_pointers ? "" : "1"},
          {.name = "batching", .walk = has_pointers ? "" : "strided"}};
}

BatchForm BatchSupport::form_for(const Call& call) const {
  const bool by_pointers = call.text("batching") == "pointers";
  if (by_pointers && has_pointers) return BatchForm::pointers;
  if (call.integer("batch") == 1) return BatchForm::single;
  if (!by_pointers && has_strided) return BatchForm::strided;
  return has_pointers ? BatchForm::pointers : BatchForm::loop;
}

std::string BatchSupport::composition(const Call& call) const {
  return form_for(call) == BatchForm::loop ? "a loop over " + std::string(call.function()) : "";
}

// An operand that a plugin has made itself need not list its one member.
int64_t bytes_to_member(const ksweep_operand& operand, int64_t member) {
  return operand.batch_count > 1 ? operand.batch_offsets[member] * static_cast<int64_t>(element_size(operand.type)) : 0;
}

int64_t distinct_members(const ksweep_operand& operand) {
  return operand.batch_count > 1 && operand.batch_offsets[0] != operand.batch_offsets[1] ? operand.batch_count : 1;
}

}  // namespace ksweep::plugin
