#include "backend/call_builder.hpp"

#include <utility>

namespace ksweep {
namespace {

constexpr int64_t no_batch_offset = 0;

void set_value(const Value& value, ksweep_argument& argument) {
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    argument.integer = *integer;
  } else if (const auto* word = std::get_if<Word>(&value)) {
    argument.text = word->text().c_str();
  } else if (const auto* scalar = std::get_if<Scalar>(&value)) {
    argument.real = scalar->real();
    argument.imaginary = scalar->imag();
  } else if (const auto* list = std::get_if<IntegerList>(&value)) {
    argument.list = list->items().data();
    argument.list_length = list->items().size();
  }
}

ksweep_form form_of(const OperandSpec& spec) {
  const Shape& shape = spec.layout.shape;
  if (spec.rearranged) return KSWEEP_FORM_REARRANGED;
  if (spec.layout.storage != Storage::full)
    return spec.layout.storage == Storage::packed ? KSWEEP_FORM_PACKED : KSWEEP_FORM_OTHER;
  if (shape.is_full()) return shape.is_scalar ? KSWEEP_FORM_SCALAR : KSWEEP_FORM_WHOLE;
  if (std::min(shape.below, shape.above) != 0 || std::max(shape.below, shape.above) != unbounded)
    return KSWEEP_FORM_OTHER;
  if (shape.unit_diagonal) return shape.below == 0 ? KSWEEP_FORM_STRICTLY_UPPER : KSWEEP_FORM_STRICTLY_LOWER;
  return shape.below == 0 ? KSWEEP_FORM_UPPER : KSWEEP_FORM_LOWER;
}

}  // namespace

void CallBuilder::name_arguments(const Function& function) {
  named_for_ = &function;
  arguments_.clear();
  argument_pointers_.clear();
  for (const auto& option : function.space.options) {
    arguments_.push_back({KSWEEP_ARGUMENT_SIZE, option.name.c_str(), static_cast<ksweep_option_kind>(option.kind)});
  }
  for (const auto& argument : arguments_) argument_pointers_.push_back(&argument);
  argument_pointers_.push_back(nullptr);
}

void CallBuilder::describe(const OperandSpec& spec, Described& into) {
  const Layout& layout = spec.layout;
  const Shape& shape = layout.shape;
  int32_t rank = 2;
  if (layout.storage == Storage::packed || shape.is_vector) {
    rank = 1;
    into.extents = {shape.is_vector ? shape.rows : layout.span()};
    into.strides = {layout.step};
  } else {
    into.extents = {layout.storage == Storage::band ? layout.least_leading() : shape.line_length(), shape.lines()};
    into.strides = {layout.step, layout.leading};
    if (shape.by_rows) {
      std::swap(into.extents[0], into.extents[1]);
      std::swap(into.strides[0], into.strides[1]);
    }
  }
  into.element_bytes = spec.type->bytes();
  into.abi = {.struct_size = KSWEEP_OPERAND_SIZE,
              .name = spec.name,
              .type = spec.type->abi,
              .access = static_cast<ksweep_access>(spec.access),
              .buffer_elements = spec.buffer_elements(),
              .offset = layout.offset,
              .rank = rank,
              .extents = into.extents.data(),
              .strides = into.strides.data(),
              .origin = layout.step < 0 ? std::max<int64_t>(0, layout.span() - 1) : 0,
              .batch_count = spec.batch.count * spec.batch.sharers,
              .batch_offsets = spec.batch.count * spec.batch.sharers == 1 ? &no_batch_offset : nullptr,
              .form = form_of(spec)};
  if (!spec.tensor) return;
  into.abi.rank = static_cast<int32_t>(spec.tensor->extents().size());
  into.abi.extents = spec.tensor->extents().data();
  into.abi.strides = spec.tensor->strides().data();
  into.abi.origin = spec.tensor->origin();
}

void CallBuilder::build(const Problem& problem, size_t place_in_plugin) {
  const Function& function = problem.function();
  if (named_for_ != &function) name_arguments(function);
  auto* argument = arguments_.data();
  for (const Value& value : problem.arguments()) set_value(value, *argument++);

  operands_.resize(problem.operands().size() + 1);  // room for a workspace
  operand_pointers_.clear();
  for (size_t i = 0; i < problem.operands().size(); ++i) {
    describe(problem.operands()[i], operands_[i]);
    operand_pointers_.push_back(&operands_[i].abi);
    if (const char* second_name = problem.operands()[i].second_name) {
      ksweep_operand& alias = operands_[i].alias = operands_[i].abi;
      alias.alias_of = std::exchange(alias.name, second_name);
      operand_pointers_.push_back(&alias);
    }
  }
  operand_pointers_.push_back(nullptr);
  call_ = {.struct_size = KSWEEP_CALL_SIZE,
           .function = function.space.function.c_str(),
           .function_index = place_in_plugin,
           .arguments = argument_pointers_.data(),
           .operands = operand_pointers_.data(),
           .compute_type = problem.operands().empty() ? 0 : problem.compute_type().abi};
}

void CallBuilder::add_workspace(const OperandSpec& workspace) {
  describe(workspace, operands_.back());
  call_.workspace = &operands_.back().abi;
}

void CallBuilder::list_members(size_t operand, const Batch& batch) {
  if (batch.count * batch.sharers == 1) return;
  operands_[operand].batch_offsets = batch.count == 1 ? std::vector<int64_t>(batch.sharers) : batch.offsets();
  operands_[operand].abi.batch_offsets = operands_[operand].batch_offsets.data();
}

void CallBuilder::put_on_host(size_t operand, std::byte* buffer) {
  Described& described = operands_[operand];
  described.alias.data = described.abi.data = buffer + described.abi.offset * described.element_bytes;
}

void CallBuilder::put_on_device(size_t operand, ksweep_buffer* buffer, size_t byte_offset) {
  operands_[operand].alias.buffer = operands_[operand].abi.buffer = buffer;
  operands_[operand].alias.buffer_byte_offset = operands_[operand].abi.buffer_byte_offset = byte_offset;
}

}  // namespace ksweep
