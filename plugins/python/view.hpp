#pragma once

#include "python/numpy_poison.hpp"

namespace ksweep::plugin::python {

// The package's object for NumPy or PyTorch, and what is needed of it for each case.
class ArrayLibrary {
 public:
  // `gpu` is the device that holds the operands, if any.
  ArrayLibrary(const Object& arrays, std::optional<int> gpu);

  bool is_numpy() const { return numpy_poison_.has_value(); }
  // New arrays start full of NaN during this call.
  Object call_with_poison(const Object& code, const Object& arguments) const {
    return is_numpy() ? numpy_poison_->call(code, arguments) : torch_poison_(code, arguments);
  }
  const Object& deliver() const { return deliver_; }

 private:
  friend class View;

  Object make_;
  Object deliver_;
  std::optional<NumpyPoison> numpy_poison_;
  Object torch_poison_;
  std::optional<int> gpu_;
  std::map<ksweep_type, Object> numpy_types_;
};

// One operand as an array over its own memory. PyTorch gets it through DLPack. NumPy gets it through the buffer
// protocol, since before 2.1 it makes every array from DLPack read-only.
//
// NumPy has no bfloat16, so it gets a copy of such an operand in single precision, with the same strides.
class View {
 public:
  struct Shaping {
    bool has_batch_dimension;
    bool transposes;
    bool conjugates;
  };

  View(const ArrayLibrary& library, const ksweep_operand& operand, Shaping shaping);

  const ksweep_operand& operand() const { return *operand_; }
  const Object& array() const { return array_; }
  // As the package's `deliver` spells it.
  std::string_view form() const;
  // Around each call, for a copy. The second rounds whatever has changed back into the operand.
  void read_operand() const;
  void write_operand() const;

 private:
  size_t span() const { return operand_->buffer_elements - operand_->offset; }

  const ksweep_operand* operand_;
  Object array_;
  Object copy_;  // a bytearray
};

}  // namespace ksweep::plugin::python
