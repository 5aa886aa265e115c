#pragma once

#include <array>
#include <vector>

#include "function/problem.hpp"
#include "ksweep/plugin.h"

namespace ksweep {

// A problem in the ABI's terms. It reuses its memory, and points into the problem.
class CallBuilder {
 public:
  // The operands have no memory yet.
  void build(const Problem& problem, size_t place_in_plugin);
  // Listing the members of a batch takes memory, so it waits until the case is known to fit.
  void list_members(size_t operand, const Batch& batch);
  void put_on_host(size_t operand, std::byte* buffer);
  void put_on_device(size_t operand, ksweep_buffer* buffer, size_t byte_offset);
  // The workspace is then the operand after the problem's last.
  void add_workspace(const OperandSpec& workspace);

  const ksweep_call& call() const { return call_; }

 private:
  struct Described {
    ksweep_operand abi{};
    ksweep_operand alias{};  // the same under its second name, if it has one
    std::array<int64_t, 2> extents{};
    std::array<int64_t, 2> strides{};
    size_t element_bytes = 0;
    std::vector<int64_t> batch_offsets;
  };

  static void describe(const OperandSpec& spec, Described& into);
  void name_arguments(const Function& function);

  const Function* named_for_ = nullptr;
  ksweep_call call_{};
  std::vector<ksweep_argument> arguments_;
  std::vector<const ksweep_argument*> argument_pointers_;
  std::vector<Described> operands_;
  std::vector<const ksweep_operand*> operand_pointers_;
};

}  // namespace ksweep
