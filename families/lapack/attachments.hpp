// The C++ that a routine's description names: makers of inputs, and residual checks.
#pragma once

#include <initializer_list>
#include <stdexcept>

#include "expression/formulas.hpp"
#include "families/lapack/job.hpp"

namespace ksweep::lapack {

// The options of a case, and the names that its description defines.
class Arguments {
 public:
  // Gives the sizes and indices that were left out their values. Throws plugin::Error if a formula overflows.
  Arguments(Problem& problem, const Signature& signature);

  // A flag gives its capital letter, or its number.
  int64_t operator[](std::string_view name) const { return formulas_[name]; }
  bool has(std::string_view name) const;
  bool is(std::string_view option, std::string_view word) const { return problem_->is(option, word); }
  bool is_upper() const { return is("uplo", "upper"); }
  // Rounded, as the library gets it.
  Scalar scalar(std::string_view option) const { return problem_->scalar(option); }
  double real(std::string_view option) const { return scalar(option).real(); }
  bool is_complex() const { return problem_->type().is_complex(); }
  // Its name in the real precisions, if it has those: "syevr" also for heevr.
  std::string_view routine() const { return signature_->real_family; }

  const Problem& problem() const { return *problem_; }
  const Signature& signature() const { return *signature_; }
  const RoutineDescription& description() const { return *signature_->description; }
  const plugin::Formulas& formulas() const { return formulas_; }

 private:
  Problem* problem_;
  const Signature* signature_;
  plugin::Formulas formulas_;
};

// The operand that a maker is asked for.
struct Wanted {
  int64_t rows;
  int64_t columns;
  int64_t below;  // the diagonals that it stores
  int64_t above;
  std::vector<int64_t> numbers;  // the maker's arguments
  const Arguments& call;
};

// `= NAME` after an operand.
struct Maker {
  std::string_view name;
  Matrix (*make)(Inputs&, const Wanted&);
};

// `inputs NAME`.
struct InputSet {
  std::string_view name;
  void (*fill)(const Arguments&, Inputs&);
};

// `check NAME`.
struct Residual {
  std::string_view name;
  void (*check)(const Arguments&, Judge&);
  std::optional<Threshold> threshold = linear_threshold;  // none if the outputs must be exact
};

// Define a static one of these to make some of the above known by their names.
template <class Item>
class Attached {
 public:
  Attached(std::initializer_list<Item> items) noexcept {
    for (const Item& item : items) all().push_back(item);
  }

  // Throws std::logic_error unless exactly one has that name.
  static const Item& named(std::string_view name, const RoutineDescription& user) {
    const auto count = std::ranges::count(all(), name, &Item::name);
    if (count != 1) throw std::logic_error(fmt::format("{}: {} is attached {} times", user.place, name, count));
    return *std::ranges::find(all(), name, &Item::name);
  }

 private:
  static std::vector<Item>& all() {
    static std::vector<Item> items;
    return items;
  }
};

}  // namespace ksweep::lapack
