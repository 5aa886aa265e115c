#include "python/view.hpp"

#include <dlpack/dlpack.h>

#include <algorithm>
#include <bit>

namespace ksweep::plugin::python {
namespace {

struct Geometry {
  std::vector<int64_t> extents;
  std::vector<int64_t> strides;
};

Geometry geometry_of(const ksweep_operand& operand, View::Shaping shaping) {
  const int32_t rank = operand.form == KSWEEP_FORM_SCALAR ? 0 : operand.rank;
  Geometry geometry{{operand.extents, operand.extents + rank}, {operand.strides, operand.strides + rank}};
  if (shaping.transposes) {
    std::ranges::reverse(geometry.extents);
    std::ranges::reverse(geometry.strides);
  }
  if (shaping.has_batch_dimension) {
    geometry.extents.insert(geometry.extents.begin(), operand.batch_count);
    const int64_t spacing =
        operand.batch_count > 1 ? operand.batch_offsets[1] : operand.buffer_elements - operand.offset;
    geometry.strides.insert(geometry.strides.begin(), spacing);
  }
  return geometry;
}

struct ManagedTensor {
  DLManagedTensor abi;
  Geometry geometry;
};

Object capsule_of(const ksweep_operand& operand, Geometry geometry, std::optional<int> gpu) {
  const ElementType& type = element_type(operand.type);
  const bool is_on_gpu = operand.buffer != nullptr;
  const auto bytes = static_cast<int64_t>(type.bytes());
  std::byte* data =
      is_on_gpu ? reinterpret_cast<std::byte*>(operand.buffer) + operand.buffer_byte_offset + operand.offset * bytes
                : static_cast<std::byte*>(operand.data);
  const DLDataTypeCode code = type.is_integer                    ? kDLInt
                              : type.is_complex()                ? kDLComplex
                              : operand.type == KSWEEP_TYPE_BF16 ? kDLBfloat
                                                                 : kDLFloat;
  auto tensor = std::make_unique<ManagedTensor>(ManagedTensor{{}, std::move(geometry)});
  auto& [extents, strides] = tensor->geometry;
  tensor->abi = {.dl_tensor = {.data = std::ranges::count(extents, 0) > 0 ? nullptr : data + operand.origin * bytes,
                               .device = {is_on_gpu ? kDLCUDA : kDLCPU, is_on_gpu ? gpu.value_or(0) : 0},
                               .ndim = static_cast<int>(extents.size()),
                               .dtype = {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * bytes), 1},
                               .shape = extents.data(),
                               .strides = strides.data()},
                 .manager_ctx = tensor.get(),
                 .deleter = [](DLManagedTensor* self) {
                   std::default_delete<ManagedTensor>()(static_cast<ManagedTensor*>(self->manager_ctx));
                 }};
  // A consumer renames the capsule, and then calls the deleter itself.
  static constexpr const char* unused_name = "dltensor";
  return Object(PyCapsule_New(&tensor.release()->abi, unused_name, [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, unused_name) == 0) return;
    auto* unused = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, unused_name));
    unused->deleter(unused);
  }));
}

uint32_t widened(uint16_t bits) { return uint32_t{bits} << 16U; }

}  // namespace

ArrayLibrary::ArrayLibrary(const Object& arrays, std::optional<int> gpu)
    : make_(arrays["make"]), deliver_(arrays["deliver"]), gpu_(gpu) {
  if (!arrays["is_numpy"].is_true()) {
    torch_poison_ = arrays["torch_poison"]();
    return;
  }
  numpy_poison_.emplace(arrays["numpy_api"]());
  for (const ElementType& type : element_types) numpy_types_[type.abi] = arrays["dtype"](Object::of(type.name));
}

View::View(const ArrayLibrary& library, const ksweep_operand& operand, Shaping shaping) : operand_(&operand) {
  Geometry geometry = geometry_of(operand, shaping);
  if (library.is_numpy()) {
    const bool is_copied = operand.type == KSWEEP_TYPE_BF16;
    const auto bytes = static_cast<int64_t>(is_copied ? sizeof(float) : element_size(operand.type));
    if (is_copied) copy_ = Object(PyByteArray_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(span() * bytes)));
    array_ = library.make_(Object::tuple_of(geometry.extents), library.numpy_types_.at(operand.type),
                           is_copied ? copy_ : Object::memory(operand.data, span() * bytes),
                           Object::of(operand.origin * bytes), Object::tuple_of(geometry.strides, bytes));
  } else {
    array_ = library.make_(capsule_of(operand, std::move(geometry), library.gpu_));
  }
  if (shaping.conjugates && is_complex(operand.type)) array_ = array_["conj"]();
}

std::string_view View::form() const {
  switch (operand_->form) {
    case KSWEEP_FORM_WHOLE:
    case KSWEEP_FORM_SCALAR:
    case KSWEEP_FORM_PACKED: return "whole";
    case KSWEEP_FORM_UPPER: return "upper";
    case KSWEEP_FORM_LOWER: return "lower";
    case KSWEEP_FORM_STRICTLY_UPPER: return "strictly upper";
    case KSWEEP_FORM_STRICTLY_LOWER: return "strictly lower";
    default: return "other";
  }
}

void View::read_operand() const {
  if (!copy_.is_set()) return;
  const auto* narrow = static_cast<const uint16_t*>(operand_->data);
  std::transform(narrow, narrow + span(), reinterpret_cast<uint32_t*>(PyByteArray_AsString(copy_.get())), widened);
}

void View::write_operand() const {
  if (!copy_.is_set()) return;
  auto* narrow = static_cast<uint16_t*>(operand_->data);
  const auto* wide = reinterpret_cast<const uint32_t*>(PyByteArray_AsString(copy_.get()));
  for (size_t i = 0; i < span(); ++i) {
    if (wide[i] != widened(narrow[i])) narrow[i] = std::bit_cast<uint16_t>(BFloat16(std::bit_cast<float>(wide[i])));
  }
}

}  // namespace ksweep::plugin::python
