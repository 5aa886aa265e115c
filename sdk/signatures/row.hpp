// A row of the table of signatures, and the checks that it gets while it is compiled.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <stdexcept>

#include "signatures/parameters.hpp"

namespace ksweep::parameters {

// A routine in all its precisions.
struct Row {
  const char* family;
  // Some of "s d c z". Each letter goes before the family, unless it has a name of its own, as in "c=scnrm2".
  std::string_view precisions;
  std::initializer_list<Parameter> parameters;
  RoutineFacts facts{};
};

inline constexpr std::string_view precision_letters = "sdcz";

// Removes the first word of `text`, and returns it.
constexpr std::string_view take_word(std::string_view& text) {
  const auto word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(text.size(), word.size() + 1));
  return word;
}

// In a constant expression a throw is a compile error, which shows the call and so the rule.
constexpr void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

constexpr void check_parameter(const Row& row, const Parameter& parameter) {
  const auto count = [&](auto matches) { return std::ranges::count_if(row.parameters, matches); };
  const auto is_followed_by = [&](std::string_view start) {
    return &parameter + 1 != row.parameters.end() && std::string_view((&parameter + 1)->name).starts_with(start);
  };
  require(count([&](const Parameter& other) {
            return other.kind == parameter.kind && std::string_view(other.name) == parameter.name &&
                   other.presence == parameter.presence;
          }) == 1,
          "no parameter comes twice");
  require(parameter.kind != Kind::matrix || is_followed_by("ld"), "a matrix is followed by its leading dimension");
  require(parameter.kind != Kind::vector || is_followed_by("inc"), "a vector is followed by its increment");
  const bool has_query = count([](const Parameter& other) { return std::string_view(other.name) == "lwork"; }) > 0;
  require(parameter.kind != Kind::scratch || parameter.size != nullptr || has_query,
          "a workspace has a size, unless there is an lwork to ask with");
  const auto is_measured = [&](const Parameter& other) {
    return other.kind == Kind::scratch && other.element == parameter.element;
  };
  require(parameter.kind != Kind::scratch_size || count(is_measured) == 1, "a scratch size has its workspace");
}

constexpr bool check_rows(std::span<const Row> rows, bool is_blas) {
  for (const Row& row : rows) {
    require(!row.precisions.empty(), "a routine has a precision");
    for (auto rest = row.precisions; !rest.empty();) {
      const auto word = take_word(rest);
      require(word.find_first_of(precision_letters) == 0 && (word.size() == 1 || (word.size() > 2 && word[1] == '=')),
              "a precision is s, d, c or z, or one of them and =NAME");
    }
    for (const Parameter& parameter : row.parameters) check_parameter(row, parameter);
    const bool needs_rule = is_blas && std::ranges::any_of(row.parameters, &Parameter::is_matrix);
    require(needs_rule == (row.facts.row_major != RowMajor::no_rule),
            "a BLAS routine with a matrix, and no other, states its row-major rule");
  }
  return true;
}

// One signature for each precision of each row. It owns the parameters that are not a row's own list.
class Table {
 public:
  explicit Table(std::span<const Row> rows);

  const std::vector<Signature>& signatures() const { return signatures_; }

 private:
  std::span<const Parameter> parameters_in(const Row& row, bool for_complex);

  std::vector<Signature> signatures_;
  std::vector<std::vector<Parameter>> selections_;
};

}  // namespace ksweep::parameters
