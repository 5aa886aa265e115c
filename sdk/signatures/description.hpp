// What the text in lapack/ says of a routine. docs/lapack-descriptions.md explains the language.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "signatures/signature.hpp"

namespace ksweep {

// An integer expression, by its place in RoutineDescription::formulas. expression/formulas.hpp evaluates it.
struct FormulaId {
  int place = -1;
  explicit operator bool() const { return place >= 0; }
};

// What an index is set to, to get its usual value.
inline constexpr int64_t usual_index = -1;

struct OptionDescription {
  enum class Sort { flag, size, width, index, real, scalar, increment };

  std::string name;
  Sort sort = Sort::flag;
  std::string values;  // a flag's words, or what a sweep walks
  std::string help;
  std::string usual_text{};  // of a size or an index: what it is if it is not given
  FormulaId usual{};
  std::vector<FlagWord> words{};
};

struct OperandDescription {
  enum class Structure { general, symmetric, hermitian, triangular, upper, lower, part };
  enum class Storage { full, band, packed, rfp };
  enum class Source { usual, maker, copy, norm, formula };

  Parameter parameter;
  FormulaId reads{};  // none if the call never does
  FormulaId writes{};
  Structure structure = Structure::general;
  Storage storage = Storage::full;
  FormulaId below{};  // the stored diagonals; of a triangle in a band, `below` has those on either side
  FormulaId above{};
  FormulaId rows{};      // none for one number
  FormulaId columns{};   // none for a vector
  std::string stride{};  // the option for its leading dimension or increment, if it has one
  FormulaId least_leading{};

  // What holds after the call.
  FormulaId defined_rows{};
  FormulaId defined_columns{};
  FormulaId defined_where{};
  FormulaId destroyed{};
  bool is_unbounded = false;
  bool is_noisy = false;
  bool spills = false;
  bool is_restored = false;  // an input that the call may change for a while

  // Where its values come from.
  Source source = Source::usual;
  std::string source_name{};         // a maker or an operand
  std::vector<FormulaId> numbers{};  // the maker's arguments, or the one formula
};

// A call of another routine, whose outputs become inputs.
struct PrecedingCall {
  std::string routine;
  std::vector<std::pair<std::string, std::string>> operands{};  // its name, and ours
  std::vector<std::pair<std::string, FormulaId>> options{};
  FormulaId condition{};
};

// A routine in its real or its complex precisions.
struct RoutineDescription {
  std::string place;  // the file and line, for errors
  bool is_complex = false;
  std::vector<Parameter> parameters{};
  std::vector<FormulaId> sizes{};           // by parameter: the length of a workspace, or a computed integer
  std::deque<OptionDescription> options{};  // but for leading dimensions
  std::vector<OperandDescription> operands{};
  std::vector<std::pair<std::string, FormulaId>> named{};  // by `let`, and the computed integers
  std::vector<FormulaId> requirements{};
  std::vector<std::string> kinds{};  // those that start with '-' are taken away
  std::vector<std::string> failing_kinds{};
  std::vector<PrecedingCall> preceding{};
  std::string inputs{};
  std::string check{};
  std::string blocked_family{};
  FormulaId flops{};
  Returned result = Returned::nothing;
  bool has_strides = false;
  bool needs_finite_input = false;
  std::vector<std::string> formulas{};
  std::deque<std::string> names{};  // what the parameters point to

  const OptionDescription* option(std::string_view name) const;
  const OperandDescription* operand(std::string_view name) const;
};

// What can be told of a described routine without parsing it.
struct DescriptionOutline {
  std::string_view summary;
  bool has_check;
};

// Nothing for a row of the table.
std::optional<DescriptionOutline> outline_of(const Signature& outline);

}  // namespace ksweep
