#include "families/tensor/functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "base/text.hpp"
#include "families/common/options.hpp"
#include "families/tensor/contraction.hpp"
#include "families/tensor/elementwise.hpp"
#include "families/tensor/reduction.hpp"
#include "families/tensor/tensor_shapes.hpp"
#include "function/common_options.hpp"

namespace ksweep::tensor {
namespace {

// The options of one function. A list's first value is the default.
class SpaceBuilder {
 public:
  explicit SpaceBuilder(Operation operation)
      : signature_(&signatures.at(static_cast<size_t>(operation))), space_{std::string(signature_->name), {}} {
    add("type", Kind::choice, Role::flag, "f32,f64,f16,bf16,c32,c64", "the type of the tensors' elements");
    add("compute", Kind::choice, Role::flag, "same,f32,f16,bf16,f64,c32,c64", "the type that sets the accuracy");
    space_.options.back().walk.resize(is_contraction() ? 4 : 2);
    if (!is_contraction()) space_.options[0].walk.resize(4);
    add("order", Kind::choice, Role::flag, "column,row", "whether a packed tensor's first or last mode is the fastest");
    add_shape("modes", Kind::text, Word(signature_->default_modes), "each tensor's modes, as for einsum");
    add_shape("extents", Kind::text, {}, "each mode's extent, as in a=4,b=5; by default, small ones");
    for (const char name : signature_->tensors) {
      add_shape(std::string("strides") + name, Kind::integer_list, IntegerList(std::vector<int64_t>()),
                fmt::format("one for each mode of {}, in elements; by default, it is packed", name));
      add(std::string("layout") + name, Kind::choice, Role::derived_property,
          "column-major,row-major,permuted,padded,reversed,overlapping");
    }
    counts("rank").truths("equalExtents unitExtents");
  }

  SpaceBuilder& add(const std::string& name, Kind kind, Role role, std::string_view values, std::string help = "") {
    Option& option = space_.options.emplace_back(listed_option(name, kind, role, values, std::move(help)));
    if (option.is_derived()) option.walk.resize(1);
    return *this;
  }

  // The input's scalar and its operator.
  SpaceBuilder& input(const std::string& scalar, char tensor) {
    add(scalar, is_contraction() ? Kind::complex : Kind::real, Role::scalar,
        is_contraction() ? "1,0,-1,2,0.5,-2,1.1,1.0001,i,1-2i,0.7-0.9i" : "1,0,-1,2,0.5,-2,1.1,1.0001",
        is_contraction() && tensor == 'A' ? "scales the product" : fmt::format("scales the term of {}", tensor));
    if (tensor == 'A') space_.options.back().trivial = Scalar(0);
    return unary(tensor, fmt::format("is applied to each element of {}", tensor));
  }
  SpaceBuilder& unary(char tensor, std::string help) {
    std::vector<std::string_view> names;
    for (const auto& facts : unary_facts) names.push_back(facts.name);
    return add(std::string("op") + tensor, Kind::choice, Role::extra, fmt::to_string(fmt::join(names, ",")),
               std::move(help));
  }
  SpaceBuilder& binary(const std::string& name, std::string help) {
    return add(name, Kind::choice, Role::flag, fmt::to_string(fmt::join(binary_names, ",")), std::move(help));
  }

  SpaceBuilder& sizes(std::string_view names) { return derive(names, Kind::integer, Role::derived_size, "1"); }
  SpaceBuilder& counts(std::string_view names) { return derive(names, Kind::integer, Role::derived_property, "0"); }
  SpaceBuilder& truths(std::string_view names) {
    return derive(names, Kind::choice, Role::derived_property, "false,true");
  }

  void finish(void (*describe)(Problem&), Function& function) {
    if (signature_->is_elementwise()) sizes("elements fastestA fastestD").truths("permutes");
    add_common_options(space_);
    static std::deque<TensorShapes> shapes;
    space_.shapes = &shapes.emplace_back(*signature_, space_);
    function.space.options = std::move(space_.options);
    function.space.shapes = space_.shapes;
    function.describe = describe;
    function.sweep.random_cases = is_contraction() ? 12'000 : 6'000;
    function.sweep.element_cost = 4;
  }

 private:
  bool is_contraction() const { return signature_->operation == Operation::contraction; }

  void add_shape(std::string name, Kind kind, const Value& default_value, std::string help) {
    space_.options.push_back({.name = std::move(name),
                              .kind = kind,
                              .role = Role::shape,
                              .help = std::move(help),
                              .default_value = default_value,
                              .walk = {default_value}});
  }
  SpaceBuilder& derive(std::string_view names, Kind kind, Role role, std::string_view values) {
    for (const auto name : split(names, ' ')) add(std::string(name), kind, role, values);
    return *this;
  }

  const Signature* signature_;
  OptionSpace space_;
};

template <Operation operation>
void describe(Problem& problem) {
  describe_elementwise(problem, operation);
}

void complete_contraction(Function& function) {
  SpaceBuilder(Operation::contraction)
      .add("form", Kind::choice, Role::flag, "bilinear,scale", "whether there is a C; scale ignores beta and opC")
      .input("alpha", 'A')
      .unary('B', "is applied to each element of B")
      .input("beta", 'C')
      .add("algorithm", Kind::choice, Role::hint, "default,default-patient,actor-critic",
           "a hint: how the backend should choose its kernel")
      .add("workspace", Kind::choice, Role::hint, "default,min,max", "a hint: how much workspace it should take")
      .sizes("M N K batch")
      .counts("modesM modesN modesK batchModes")
      .finish(describe_contraction, function);
}

void complete_permutation(Function& function) {
  SpaceBuilder(Operation::permutation)
      .input("alpha", 'A')
      .unary('D', "is applied to each result")
      .finish(describe<Operation::permutation>, function);
}

void complete_reduction(Function& function) {
  SpaceBuilder(Operation::reduction)
      .binary("opReduce", "folds the modes that D lacks")
      .input("alpha", 'A')
      .input("beta", 'C')
      .sizes("kept folded fastestA")
      .counts("foldedModes")
      .finish(describe_reduction, function);
}

void complete_binary(Function& function) {
  SpaceBuilder(Operation::binary)
      .binary("opAC", "joins the terms of A and C")
      .input("alpha", 'A')
      .input("gamma", 'C')
      .finish(describe<Operation::binary>, function);
}

void complete_trinary(Function& function) {
  SpaceBuilder(Operation::trinary)
      .binary("opAB", "joins the terms of A and B")
      .binary("opABC", "joins that and the term of C")
      .input("alpha", 'A')
      .input("beta", 'B')
      .input("gamma", 'C')
      .finish(describe<Operation::trinary>, function);
}

}  // namespace

void add_functions(std::vector<Function>& functions) {
  const auto add = [&](Operation operation, const char* summary, void (*completion)(Function&)) {
    const std::string name(signatures.at(static_cast<size_t>(operation)).name);
    functions.emplace_back(Function{{name, {}}, name, summary, &element_type(KSWEEP_TYPE_F32)}).complete = completion;
  };
  add(Operation::contraction, "D = alpha sum(opA(A) opB(B)) + beta opC(C)", complete_contraction);
  add(Operation::permutation, "D = opD(alpha opA(A)), with its modes in another order", complete_permutation);
  add(Operation::reduction, "D = alpha opReduce(opA(A)) + beta opC(C)", complete_reduction);
  add(Operation::binary, "D = opAC(alpha opA(A), gamma opC(C))", complete_binary);
  add(Operation::trinary, "D = opABC(opAB(alpha opA(A), beta opB(B)), gamma opC(C))", complete_trinary);
}

}  // namespace ksweep::tensor
