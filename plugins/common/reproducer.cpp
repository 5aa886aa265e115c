#include "common/reproducer.hpp"

namespace ksweep::plugin {

Reproducer* Reproducer::of(Backend& backend) {
  const auto* table = static_cast<const Table*>(backend.extension(KSWEEP_REPRODUCER));
  return table == nullptr ? nullptr : table->owner;
}

ksweep_status Reproducer::answer(void* state, const ksweep_call* call, const ksweep_program** program,
                                 ksweep_error* error) {
  return guarded(error, [&] {
    Reproducer& self = *of(backend_of(state));
    const Program& written = self.program_ = self.write_(Call(*call));
    self.flags_ = detail::text_array(written.run_time_flags);
    self.abi_ = {KSWEEP_PROGRAM_SIZE,
                 written.code.c_str(),
                 written.libraries.c_str(),
                 written.kernel ? written.kernel->c_str() : nullptr,
                 written.kernel_extension.c_str(),
                 self.flags_.data(),
                 written.in_c.statements.c_str(),
                 written.in_c.declarations.c_str(),
                 written.in_c.on_refusal.c_str(),
                 written.in_c.libraries.c_str(),
                 written.in_c.environment.c_str(),
                 written.in_c.integer.c_str()};
    *program = &self.abi_;
  });
}

}  // namespace ksweep::plugin
