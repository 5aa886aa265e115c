// A header-only C++20 layer over family.h, whose comments say what each member means:
//
//   const ksweep_family* ksweep_family_entry() {
//     static const ksweep::family::Family family("mine", {{.name = "relu", .options = ..., .reference = ...}});
//     return family.abi();
//   }
//
// Report errors by throwing; exceptions stop at the C boundary.
#pragma once

#include <deque>

#include "family.h"
#include "plugin.hpp"

namespace ksweep::family {

// What `check` throws when the outputs are wrong.
class Wrong : public plugin::Error {
 public:
  explicit Wrong(const std::string& how) : Error(KSWEEP_WRONG, how) {}
};

// One case: its arguments, as in a plugin's call, and its values. Element is double, or std::complex<double> for a
// complex operand. Asking for values that the problem lacks throws.
class Problem : public plugin::Call {
 public:
  explicit Problem(ksweep_problem& problem) : Call(*problem.call), problem_(&problem) {}

  template <class Element = double>
  std::span<Element> input(const char* name) const {
    return view<Element>(name, &ksweep_values::input, "input");
  }
  template <class Element = double>
  std::span<Element> output(const char* name) const {
    return view<Element>(name, &ksweep_values::output, "output");
  }
  std::span<double> bound(const char* name) const { return view<double>(name, &ksweep_values::bound, "bound for"); }

  const ksweep_values& values(const char* name) const {
    const ksweep_values* found = ksweep_find_values(problem_, name);
    if (found == nullptr) throw plugin::Error(KSWEEP_FAILED, std::string("there is no operand ") + name);
    return *found;
  }

  double unit_roundoff() const { return problem_->unit_roundoff; }
  int64_t random_below(int64_t limit) const {
    return static_cast<int64_t>(ksweep_random_below(problem_, static_cast<uint64_t>(limit)));
  }
  void set_error(double multiple_of_allowed) const { problem_->error = multiple_of_allowed; }

 private:
  template <class Element>
  std::span<Element> view(const char* name, double* ksweep_values::*member, const char* what) const {
    const ksweep_values* values = ksweep_find_values(problem_, name);
    if (values == nullptr || values->*member == nullptr)
      throw plugin::Error(KSWEEP_FAILED, std::string("there is no ") + what + " " + name);
    return {reinterpret_cast<Element*>(values->*member), static_cast<size_t>(values->count)};
  }

  ksweep_problem* problem_;
};

// These own their text. Empty text is NULL.
struct Option {
  std::string name;
  ksweep_role role;
  std::string default_value;
  std::string help;
  std::string accepts{};
  std::string walk{};
};

struct Operand {
  std::string name;
  ksweep_type type;
  ksweep_access access;
  std::string extents{};
  std::string strides{};
};

struct Function {
  using Step = std::function<void(const Problem&)>;

  std::string name;
  std::string summary{};
  std::vector<Option> options{};
  std::vector<Operand> operands{};
  Step reference{};
  Step check{};
  Step fill{};
  std::string generic_name{};
  std::string legal_if{};
  std::string operations{};
  std::string terms{};
  ksweep_type compute_type = 0;
  std::string data{};
};

class Family {
 public:
  Family(const char* name, std::vector<Function> functions) : functions_(std::move(functions)) {
    for (Function& function : functions_) add(function);
    abi_ = {KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_FAMILY_SIZE, name, abi_functions_.data()};
  }
  const ksweep_family* abi() const { return &abi_; }

 private:
  template <class Item>
  using Array = plugin::detail::PointerArray<Item>;

  template <Function::Step Function::*step>
  static auto forward(const Function& function) -> ksweep_status (*)(ksweep_problem*, ksweep_error*) {
    if (!(function.*step)) return nullptr;
    return [](ksweep_problem* problem, ksweep_error* error) {
      return plugin::guarded(error, [&] { (static_cast<Function*>(problem->state)->*step)(Problem(*problem)); });
    };
  }

  void add(Function& function) {
    const auto text = plugin::detail::text_or_null;
    auto& options = options_.emplace_back();
    for (const Option& option : function.options) {
      options.add({KSWEEP_FAMILY_OPTION_SIZE, option.name.c_str(), option.role, text(option.default_value),
                   text(option.help), text(option.accepts), text(option.walk)});
    }
    auto& operands = operands_.emplace_back();
    for (const Operand& operand : function.operands) {
      operands.add({KSWEEP_FAMILY_OPERAND_SIZE, operand.name.c_str(), operand.type, operand.access,
                    text(operand.extents), text(operand.strides)});
    }
    abi_functions_.add({KSWEEP_FAMILY_FUNCTION_SIZE, function.name.c_str(), text(function.summary), options.data(),
                        operands.data(), forward<&Function::reference>(function), forward<&Function::check>(function),
                        forward<&Function::fill>(function), &function, text(function.generic_name),
                        text(function.legal_if), text(function.operations), text(function.terms), function.compute_type,
                        text(function.data)});
  }

  std::vector<Function> functions_;
  std::deque<Array<ksweep_family_option>> options_;
  std::deque<Array<ksweep_family_operand>> operands_;
  Array<ksweep_family_function> abi_functions_;
  ksweep_family abi_{};
};

}  // namespace ksweep::family
