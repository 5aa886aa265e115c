#pragma once

#include <map>
#include <string>

#include "pim_model/language/shape.hpp"

namespace ksweep::pim {

// What --model names: a built-in model, a Hugging Face configuration, or a shape that the options give.
class Models {
 public:
  // The model's shape, with each size that `given` has in place of the model's own. Defaults are filled in.
  // Throws plugin::Error if the shape is not whole, or its sizes do not go together.
  Shape shape_of(const std::string& name, const Shape& given);

 private:
  std::map<std::string, Shape> files_;  // each is read once
};

}  // namespace ksweep::pim
