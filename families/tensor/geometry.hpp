// The modes of a call's tensors: which each has, how long they are, and how they lie in memory.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep::tensor {

inline constexpr size_t most_modes = 12;
inline constexpr std::string_view all_labels = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

enum class Operation { contraction, permutation, reduction, binary, trinary };

struct Signature {
  Operation operation;
  std::string_view name;
  std::string_view tensors;  // the last is the output
  size_t written_inputs;     // those whose labels stand before the arrow; a further one has the output's
  std::string_view default_modes;

  bool is_elementwise() const { return operation != Operation::contraction && operation != Operation::reduction; }
};

// In the order of Operation.
inline constexpr std::array<Signature, 5> signatures{{
    {Operation::contraction, "contraction", "ABCD", 2, "abk,kc->abc"},
    {Operation::permutation, "permutation", "AD", 1, "abc->cab"},
    {Operation::reduction, "reduction", "ACD", 1, "abc->ac"},
    {Operation::binary, "binary", "ACD", 2, "abc->cab"},
    {Operation::trinary, "trinary", "ABCD", 3, "abc->cab"},
}};

inline bool has_label(std::string_view labels, char label) { return labels.find(label) != std::string_view::npos; }

struct Geometry {
  const Signature* signature;
  bool by_rows = false;               // a packed tensor's last mode is the fastest
  std::vector<std::string> labels{};  // by tensor
  std::map<char, int64_t> extents{};

  // Takes "abk,kc->abc" and "a=4,b=5,c=6,k=7", or no extents for small ones. Returns the rule that they break, if any.
  std::string read(std::string_view modes, std::string_view extents_text);
  std::string modes_text() const;
  std::string extents_text() const;

  int64_t size_of(std::string_view some_labels) const;
  // The labels in the order of their strides in a packed tensor.
  std::string fastest_first(std::string some_labels) const;
  std::vector<int64_t> packed_strides(size_t tensor) const;
};

}  // namespace ksweep::tensor
