// The signature of each BLAS and LAPACK routine, stated once. The families, the plugins and the recorder derive their
// names, options and calls from it. It is a row of blas.cpp or lapack.cpp, or follows from a description in lapack/.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ksweep/plugin.h"

namespace ksweep {
namespace plugin {
class Call;
}
struct RoutineDescription;

// One value of a flag: its word in a case, and the capital letter or the number that Fortran takes.
struct FlagWord {
  std::string_view word;
  int value;
  bool is_letter;
};

// Reads "none,vectors", "1,2,3" or "no=0,yes=1". A word with no value stands for its first letter, or its number.
std::vector<FlagWord> flag_words(std::string_view list);

// One argument of a routine. An option or an operand has the name that it has in a case.
struct Parameter {
  enum class Kind : uint8_t {
    // Options.
    flag,           // one of some words; Fortran takes a letter
    numbered_flag,  // one of some words; Fortran takes an integer or a LOGICAL
    integer,        // a size, a leading dimension, an increment or an index
    scalar,
    // Operands.
    matrix,         // it has a leading dimension
    packed_matrix,  // it has none
    vector,         // it has an increment
    array,          // adjacent elements, or a single output
    number,         // a single input, which C interfaces take by value
    rotation,       // rotm's array, which holds the options flag, h11, h21, h12 and h22
    second_half,    // the array of this name from element N on: the imaginary parts, in a real routine
    // The rest.
    info,          // the operand `info`
    status,        // an info that is 0 for every legal call, and so is no operand
    scratch,       // workspace
    scratch_size,  // the length of a workspace, or another integer that follows from the options
    selector,      // a function of the caller's that selects eigenvalues
    pencil_selector,
  };
  // Relative to the routine's type. The last two are complex if that is.
  enum class Element : uint8_t { same, real, integer, letter, single_precision, double_precision };
  enum class Presence : uint8_t { always, if_real, if_complex };

  const char* name = "";
  Kind kind = Kind::integer;
  Element element = Element::same;  // rows of the tables do not mark their operands as `real`
  Presence presence = Presence::always;
  // In a row of a table, the documented elements of a workspace, or the value of a scratch size. A scratch size with
  // none is -1 in a first call, which asks the library; the documented number is then only a minimum.
  int64_t (*size)(const plugin::Call&) = nullptr;
  const char* words = "";  // of a flag of LAPACK, for flag_words

  constexpr bool is_option() const { return kind <= Kind::scalar; }
  constexpr bool is_operand() const { return kind >= Kind::matrix && kind <= Kind::second_half; }
  constexpr bool is_matrix() const { return kind == Kind::matrix || kind == Kind::packed_matrix; }
  // Between a flag's words and what Fortran takes, which may be a letter in either case. Nothing if it is illegal.
  std::optional<int> value_of(std::string_view word) const;
  std::optional<std::string_view> word_of(int value) const;
};

// How a row-major call becomes a column-major one on the same memory, where each matrix reads as its transpose. Every
// rule turns `uplo` and `side` over, and exchanges M with N and KL with KU.
enum class RowMajor : uint8_t {
  no_rule,  // it has no matrix, or is of LAPACK, where the matrices must be copied
  nothing_more,
  flip_transposition,       // n becomes t, and t and c become n; for c, the scalars and vectors are conjugated
  hermitian,                // n and c change places, and the scalars and vectors are conjugated
  swap_factors,             // A and B change places
  swap_vectors,             // x and y change places
  swap_conjugated_vectors,  // and are conjugated
};

// What a routine returns. It is the operand `result`.
enum class Returned : uint8_t { nothing, same_type, real_type, double_precision, index };

// How much a routine of LAPACK is used: by default in NumPy, SciPy or Julia; wrapped by them; or neither.
enum class Popularity : uint8_t { popular, common, rare };

// What a routine's arguments do not tell.
struct RoutineFacts {
  RowMajor row_major = RowMajor::no_rule;
  Returned result = Returned::nothing;
  // Its first two operands are inputs that callers often make one and the same: the option sameInputs.
  bool may_share_inputs = false;
  // Some CPU library has NAME_batch or NAME_batch_strided.
  bool has_cpu_batches = false;
  // It is no part of BLAS. So Fortran symbols may take an order too, transA may ask only to conjugate (the option
  // conjA), and MKL has it under a prefix of its own.
  bool is_matrix_copy = false;
  // ksweep's function also has conjA, conjB and separateD, which no library takes.
  bool has_gemm_extras = false;
  // hipBLAS and cuBLAS write to a further matrix, and not to the last one.
  bool has_gpu_output = false;

  // Other families, or null.
  const char* complex_family = nullptr;  // its name in the complex precisions, if that differs
  const char* newer_family = nullptr;    // what later libraries call it
  const char* blocked_family = nullptr;  // of an unblocked routine: the one that computes the same
  const char* made_of = nullptr;         // of a routine that LAPACK lacks: the one that a call can be composed of

  Popularity popularity = Popularity::popular;
  bool is_in_lapacke = true;
};

// A routine in one precision.
struct Signature {
  std::string name;              // "sgemm", "isamax", "zheev"
  std::string_view family;       // "gemm", "iamax", "heev"
  std::string_view real_family;  // the same, but "syev" for heev
  ksweep_type type;
  // In Fortran's order, which CBLAS, LAPACKE, CLBlast, hipBLAS and cuBLAS keep. C interfaces put an order before them
  // if there is a matrix.
  std::span<const Parameter> parameters;
  bool has_matrix = false;
  RoutineFacts facts{};
  const RoutineDescription* description = nullptr;  // null for a row of a table

  // The first parameter of that name, or null.
  const Parameter* find(std::string_view parameter) const;
  bool takes(std::string_view parameter) const { return find(parameter) != nullptr; }
  bool takes(Parameter::Kind kind) const;
  // Of its elements. Integers count as 32 bits.
  ksweep_type type_of(const Parameter& parameter) const;
  // 0 if it returns nothing.
  ksweep_type result_type() const;
  bool returns_complex() const;
};

// Each is built at its first use. The precisions of a row are adjacent.
const std::vector<Signature>& blas_signatures();
const std::vector<Signature>& lapack_signatures();
// The same as lapack_signatures, but quick: a described routine lacks its parameters and result until it is
// completed. The functions below do that for what they return.
const std::vector<Signature>& lapack_outlines();
// Takes an element of that list, or any complete signature. Throws std::logic_error if its description has a mistake.
const Signature& completed(const Signature& outline);

// By its name, or null.
const Signature* find_signature(std::string_view name);
// The first of a family in this type, or null. A real family stands for its complex twin too.
const Signature* find_signature(std::string_view family, ksweep_type type);
// The same, but not completed.
const Signature* find_outline(std::string_view family, ksweep_type type);
// Every precision of a family, in the order of the table: "scal" gives sscal to zscal, and then csscal and zdscal.
std::vector<const Signature*> signatures_of(std::string_view family);

}  // namespace ksweep
