#pragma once

#include "families/tensor/arrangement.hpp"
#include "space/option.hpp"
#include "space/shapes.hpp"

namespace ksweep::tensor {

// Moves between a tensor function's options and an Arrangement.
class TensorShapes : public Shapes {
 public:
  TensorShapes(const Signature& signature, OptionSpace space);

  void draw(RandomStream& rng, const std::vector<bool>& is_named, std::optional<int64_t> largest_size,
            Values& values) const override;
  void stretch(uint64_t which, int64_t size, Values& values) const override;
  void vary(RandomStream& rng, Values& values) const override;
  std::vector<Values> simpler(const Values& values) const override;

 private:
  size_t place_of(std::string_view option) const { return *space_.find(option); }
  const Value& value_of(std::string_view option, const Values& values) const;
  std::string text_of(std::string_view option, const Values& values) const { return to_text(value_of(option, values)); }
  // Nothing if the modes or extents are illegal.
  std::optional<Arrangement> read(const Values& values) const;
  void write(const Arrangement& arrangement, Values& values) const;
  void mend(RandomStream& rng, const std::vector<bool>& is_named, Values& values) const;

  const Signature* signature_;
  OptionSpace space_;
  std::vector<size_t> strides_;  // the options, by tensor
};

}  // namespace ksweep::tensor
