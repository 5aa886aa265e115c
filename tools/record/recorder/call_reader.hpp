#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tools/record/call_table.hpp"
#include "tools/record/recorder/symbol_name.hpp"

namespace ksweep::recording {

// No routine takes more, with the lengths of its strings.
inline constexpr size_t most_words = 48;

// The arguments of a call as they arrive; see Registers.
struct RawArguments {
  std::array<uint64_t, most_words> words{};
  std::array<double, 8> floats{};
};

// Reads the case back from the arguments of one symbol. Once it is made it allocates nothing, since it runs in a
// program's threads.
class CallReader {
 public:
  explicit CallReader(const SymbolName& symbol);

  // The most words that a caller passes, the hidden ones included.
  size_t word_count() const { return word_count_; }
  bool may_take_result_first() const { return is_fortran_ && routine_->returns_complex(); }
  bool may_lack_order() const { return is_fortran_ && routine_->facts.is_matrix_copy; }

  // Whether the call only asks for the size of a workspace.
  bool is_query(const RawArguments& raw) const;
  // Equal for equal cases, through any interface.
  CallKey key_of(const RawArguments& raw) const;
  // The same for all values of a scalar but those that libraries treat apart, such as 0 and 1.
  CallKey without_scalars(CallKey key) const;
  void write_line(const CallKey& key, std::span<char> line) const;

 private:
  enum class Kind { flag, integer, real, complex, rotation };
  struct Field {
    std::string_view name;
    Kind kind;
    bool is_in_float;
    size_t source;                  // among the words or the floats
    size_t place;                   // in the key
    std::vector<FlagWord> words{};  // of a flag, with the values that this interface gives them
  };

  void add_field(std::string_view name, Kind kind, bool is_in_float = false);
  void add_parameter(const Parameter& parameter);
  uint64_t choice_in(const Field& flag, uint64_t word) const;
  bool is_ignored(const Field& field, const RawArguments& raw, const CallKey& key) const;
  int64_t integer_in(uint64_t word) const;
  double real_at(const void* address, size_t index) const;
  void read(const Field& field, const RawArguments& raw, std::span<uint64_t> into) const;
  bool has_same_inputs(const RawArguments& raw, const CallKey& key) const;

  const Signature* routine_;
  bool is_fortran_;
  bool is_lapacke_;
  bool has_wide_integers_;
  bool is_single_;
  std::vector<Field> fields_;
  std::vector<size_t> twin_inputs_;  // the words of the operands, if the first two may be one
  std::vector<size_t> query_sizes_;  // the words that ask for a workspace's size by being negative
  uint64_t routine_code_;
  size_t word_count_ = 0;
  size_t float_count_ = 0;
  size_t key_length_;
};

}  // namespace ksweep::recording
