#include "tools/hiptensor/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "tools/hiptensor/generated_lengths.hpp"

namespace ksweep::hiptensor {
namespace {

using tensor::all_labels;
using tensor::Operation;

constexpr std::string_view contraction_tensors = "ABD";
constexpr size_t highest_plain_rank = 6;  // of the other kinds
constexpr int64_t any_integer = -(int64_t{1} << 48);

// One list for each tensor of a contraction.
struct Lists {
  Entry source;
  std::vector<Integers> tensors{};

  Lists(const Entry& entry, int64_t least) : source(entry) {
    for (const auto& part : entry.parts()) tensors.push_back(part.integers(least));
    const auto is_long = [](const Integers& list) { return list.size() > tensor::most_modes; };
    if (std::ranges::any_of(tensors, is_long))
      entry.refuse(fmt::format("a tensor may have at most {} dimensions", tensor::most_modes));
  }

  // `message` is upstream's.
  void require_like(const Lengths& lengths, std::string_view message) const {
    const auto sizes = [](const std::vector<Integers>& lists) {
      std::vector<size_t> all;
      for (const auto& list : lists) all.push_back(list.size());
      return all;
    };
    if (sizes(tensors) == sizes(lengths.tensors)) return;
    source.refuse(fmt::format("{}; its lists have [{}] items, and those of {} have [{}]", message,
                              fmt::join(sizes(tensors), ", "), lengths.source.name(),
                              fmt::join(sizes(lengths.tensors), ", ")));
  }
};

// Labels become letters in the order of their numbers.
struct Labels : Lists {
  std::map<int64_t, char> letters;
  std::string text;

  explicit Labels(const Entry& entry) : Lists(entry, any_integer) {
    for (const auto& labels : tensors) {
      if (std::set(labels.begin(), labels.end()).size() != labels.size()) entry.refuse("a tensor has one label twice");
      for (const int64_t label : labels) letters[label];
    }
    if (tensors.size() != contraction_tensors.size())
      return;  // an error is given later, when the modes are paired with lengths
    size_t count = 0;
    for (auto& letter : letters) letter.second = all_labels[count++];
    for (size_t i = 0; i < tensors.size(); ++i) {
      text += std::array{"", ",", "->"}.at(i);
      for (const int64_t label : tensors[i]) text += letters[label];
    }
  }

  std::string extents_from(const Lengths& lengths) const {
    require_like(lengths, "Problem modes and lengths must have same size");
    std::array<int64_t, all_labels.size()> extents{};
    for (size_t tensor = 0; tensor < tensors.size(); ++tensor) {
      for (size_t i = 0; i < tensors[tensor].size(); ++i) {
        const int64_t extent = lengths.tensors[tensor][i];
        int64_t& known = extents.at(all_labels.find(letters.at(tensors[tensor][i])));
        if (known != 0 && known != extent) {
          lengths.source.refuse(fmt::format("the label {} of {} has the extent {} in {}, but {} before",
                                            tensors[tensor][i], source.name(), extent, contraction_tensors[tensor],
                                            known));
        }
        known = extent;
      }
    }
    return extents_text(std::span(extents).first(letters.size()));
  }

  static std::string extents_text(std::span<const int64_t> extents) {
    std::string text;
    for (size_t i = 0; i < extents.size(); ++i)
      fmt::format_to(std::back_inserter(text), "{}{}={}", i > 0 ? "," : "", all_labels[i], extents[i]);
    return text;
  }
};

void require_lengths(const File& file, const std::vector<Lengths>& lengths) {
  if (lengths.empty())
    file.refuse("Lengths", "Empty Lengths; list some, or give Ranges or Random Ranges that make some");
}

std::vector<Lengths> contraction_lengths(const File& file, const Labels& first_modes, bool takes_ranges) {
  std::vector<Lengths> lengths;
  for (const auto& entry : file.entries("Lengths")) {
    auto tensors = Lists(entry, 1).tensors;
    if (tensors.size() != contraction_tensors.size()) entry.refuse("three lists are needed, for A, B and D");
    lengths.push_back({entry, std::move(tensors)});
  }
  const size_t rank = first_modes.tensors.empty() ? 0 : first_modes.tensors[0].size() / 2;
  if (takes_ranges) append_generated_lengths(file, rank, lengths);
  require_lengths(file, lengths);
  return lengths;
}

AxisText contraction_table(const File& file, bool is_zipped) {
  std::vector<Labels> modes;
  for (const auto& entry : file.required("Modes")) modes.emplace_back(entry);
  const auto lengths = contraction_lengths(file, modes[0], !is_zipped);
  std::vector<Lists> strides;
  for (const auto& entry : file.entries("Strides")) strides.emplace_back(entry, any_integer);

  AxisText table{{{"modes"}, {"extents"}}, {}};
  const bool has_strides = std::ranges::any_of(strides, [](const Lists& one) { return !one.tensors.empty(); });
  if (has_strides) table.options.insert(table.options.end(), {{"stridesA"}, {"stridesB"}, {"stridesC"}, {"stridesD"}});
  const auto add_row = [&](const Lengths& length, size_t stride, const Labels& labels) {
    table.values.insert(table.values.end(), {{labels.text}, {labels.extents_from(length)}});
    if (!has_strides) return;
    const auto& given = strides[stride].tensors;
    if (!given.empty()) strides[stride].require_like(length, "Problem strides and lengths must have same size");
    for (const size_t tensor : {0, 1, 2, 2})
      table.values.push_back({given.empty() ? "" : fmt::to_string(fmt::join(given[tensor], ","))});
  };

  const std::array counts{lengths.size(), std::max<size_t>(1, strides.size()), modes.size()};
  const size_t rows = is_zipped ? std::ranges::max(counts) : counts[0] * counts[1] * counts[2];
  if (rows > most_shapes) {
    file.refuse("Lengths", fmt::format("with Strides and Modes that makes more than {} shapes, the limit",
                                       with_commas(most_shapes)));
  }
  for (size_t row = 0; row < rows; ++row) {
    std::array at{row / counts[2] / counts[1], row / counts[2] % counts[1], row % counts[2]};
    for (size_t i = 0; i < at.size() && is_zipped; ++i) at.at(i) = std::min(row, counts.at(i) - 1);
    add_row(lengths[at[0]], at[1], modes[at[2]]);
  }
  return table;
}

// A reduction that keeps more dimensions than there are is skipped upstream, and here is an `invalid` case.
std::string modes_from(const Entry& entry, const Lengths& lengths, bool is_reduction) {
  const size_t rank = lengths.tensors[0].size();
  const auto dimensions = entry.integers(0);
  if (!is_reduction && dimensions.size() != rank)
    entry.refuse(
        fmt::format("it has {}, and {} has {}", counted(dimensions.size(), "item"), lengths.source.name(), rank));
  std::string output;
  for (const int64_t dimension : dimensions) {
    if (static_cast<size_t>(dimension) >= (dimensions.size() > rank ? tensor::most_modes : rank))
      entry.refuse(fmt::format("{} has no dimension {}, counting from 0", lengths.source.name(), dimension));
    if (tensor::has_label(output, all_labels[dimension])) entry.refuse(fmt::format("{} is listed twice", dimension));
    output += all_labels[dimension];
  }
  return fmt::format("{}->{}", all_labels.substr(0, rank), output);
}

ShapeAxes plain_shapes(const File& file) {
  const bool is_reduction = file.operation() == Operation::reduction;
  const auto dimensions = file.required(is_reduction ? "Output Dims" : "Permuted Dims");
  const auto check_rank = [&](const Entry& entry, size_t rank) {
    const size_t lowest = is_reduction ? 1 : 2;
    if (rank < lowest || rank > highest_plain_rank)
      entry.refuse(fmt::format("the rank must be from {} to {}, not {}", lowest, highest_plain_rank, rank));
  };
  std::vector<Lengths> lengths;
  for (const auto& entry : file.entries("Lengths")) {
    lengths.push_back({entry, {entry.integers(1)}});
    check_rank(entry, lengths.back().tensors[0].size());
  }
  if (!file.entries("Ranges").empty() || !file.entries("Random Ranges").empty()) {
    const size_t rank = dimensions[0].parts().size() + (is_reduction ? 1 : 0);
    check_rank(dimensions[0], rank);
    append_generated_lengths(file, rank, lengths);
  }
  require_lengths(file, lengths);

  // The text of the modes depends on the rank, so each run of one rank has axes of its own.
  ShapeAxes runs;
  size_t rank = 0;
  for (const auto& length : lengths) {
    if (std::exchange(rank, length.tensors[0].size()) != length.tensors[0].size()) {
      if ((runs.size() + 1) * dimensions.size() > most_shapes)
        length.source.refuse(fmt::format("that makes more than {} shapes, the limit", with_commas(most_shapes)));
      runs.push_back({{{{"extents"}}, {}}, {{{"modes"}}, {}}});
      for (const auto& entry : dimensions) runs.back()[1].values.push_back({modes_from(entry, length, is_reduction)});
    }
    runs.back()[0].values.push_back({Labels::extents_text(length.tensors[0])});
  }
  return runs;
}

}  // namespace

ShapeAxes read_shapes(const File& file, bool is_zipped) {
  if (file.operation() != Operation::contraction) return plain_shapes(file);
  ShapeAxes shapes(1);
  shapes[0].push_back(contraction_table(file, is_zipped));
  return shapes;
}

}  // namespace ksweep::hiptensor
