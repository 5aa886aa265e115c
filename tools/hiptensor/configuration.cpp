#include "tools/hiptensor/configuration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "tools/hiptensor/axes.hpp"
#include "tools/hiptensor/generated_lengths.hpp"
#include "tools/hiptensor/shapes.hpp"

namespace ksweep::hiptensor {
namespace {

using tensor::Operation;

// Each walk copies its lists, so their total size must be limited.
constexpr size_t most_copied_values = 8 * most_shapes;

size_t rows_of(const AxisText& axis) { return axis.values.size() / axis.options.size(); }

void append_row(const AxisText& from, size_t row, AxisText& to) {
  const auto values = std::span(from.values).subspan(row * from.options.size(), from.options.size());
  to.values.insert(to.values.end(), values.begin(), values.end());
}

// One table, with as many rows as the longest axis. The others repeat their last.
AxisText zipped(const std::vector<AxisText>& axes) {
  AxisText table;
  size_t rows = 0;
  for (const auto& axis : axes) {
    table.options.insert(table.options.end(), axis.options.begin(), axis.options.end());
    rows = std::max(rows, rows_of(axis));
  }
  for (size_t row = 0; row < rows; ++row) {
    for (const auto& axis : axes) append_row(axis, std::min(row, rows_of(axis) - 1), table);
  }
  return table;
}

class SuiteBuilder {
 public:
  SuiteBuilder(const File& file, bool is_zipped) : file_(&file), types_(types_axis(file)) {
    const Operation operation = file.operation();
    const bool is_contraction = operation == Operation::contraction;
    if (is_contraction) before_shapes_ = {algorithms_axis(file), operators_axis(file), workspaces_axis(file)};
    for (const bool is_complex : {false, true}) {
      auto& axes = after_shapes(is_complex);
      axes.push_back(scalars_axis(file, "Alphas", is_complex));
      // A list that the operation does not walk is checked all the same.
      auto betas = scalars_axis(file, "Betas", is_complex);
      if (operation != Operation::permutation && operation != Operation::binary) axes.push_back(std::move(betas));
      if (operation != Operation::reduction) {
        auto gammas = scalars_axis(file, "Gammas", is_complex);
        if (operation == Operation::binary || operation == Operation::trinary) axes.push_back(std::move(gammas));
      }
      if (!is_contraction) axes.push_back(operators_axis(file));
      if (auto order = order_axis(file)) axes.push_back(std::move(*order));
    }
    shapes_ = read_shapes(file, is_zipped);
  }

  // Types are the outermost loop. They share a walk for as long as they share their scalars and shapes.
  Suite product() {
    for (size_t first = 0, end = 0; first < rows_of(types_); first = end) {
      AxisText types{types_.options, {}};
      do {
        append_row(types_, end++, types);
      } while (end < rows_of(types_) && is_complex(end) == is_complex(first) && shapes_.size() == 1);
      for (const auto& shapes : shapes_) add_walk(axes_with(types, shapes, is_complex(first)));
    }
    return std::move(suite_);
  }

  Suite zip() {
    const std::array tables{zipped(axes_with(types_, shapes_[0], false)), zipped(axes_with(types_, shapes_[0], true))};
    AxisText table{tables[0].options, {}};
    for (size_t row = 0; row < rows_of(tables[0]); ++row)
      append_row(tables.at(is_complex(std::min(row, rows_of(types_) - 1)) ? 1 : 0), row, table);
    add_walk({table});
    return std::move(suite_);
  }

 private:
  // A real compute type ignores the imaginary parts of scalars.
  bool is_complex(size_t row) const { return types_.values[row * types_.options.size() + 1].text.starts_with('c'); }
  std::vector<AxisText>& after_shapes(bool is_complex) { return after_shapes_.at(is_complex ? 1 : 0); }

  std::vector<AxisText> axes_with(const AxisText& types, const std::vector<AxisText>& shapes, bool is_complex) {
    std::vector<AxisText> axes{types};
    const std::array<const std::vector<AxisText>*, 3> parts{&before_shapes_, &shapes, &after_shapes(is_complex)};
    for (const auto* part : parts) axes.insert(axes.end(), part->begin(), part->end());
    return axes;
  }

  void add_walk(std::vector<AxisText> axes) {
    for (const auto& axis : axes) copied_values_ += axis.values.size();
    if (copied_values_ > most_copied_values) {
      file_->refuse("Tensor Data Types", fmt::format("with the other lists that makes more than {} values, the limit",
                                                     with_commas(most_copied_values)));
    }
    const auto name = tensor::signatures.at(static_cast<size_t>(file_->operation())).name;
    suite_.push_back({{{std::string(name)}}, std::move(axes)});
  }

  const File* file_;
  AxisText types_;
  std::vector<AxisText> before_shapes_;
  ShapeAxes shapes_;
  std::array<std::vector<AxisText>, 2> after_shapes_;  // for real and for complex types
  size_t copied_values_ = 0;
  Suite suite_;
};

}  // namespace

bool is_configuration(const YamlNode& document) {
  return std::ranges::count(document.children, "BenchmarkProblems", &YamlNode::key) == 0 &&
         std::ranges::any_of(document.children, is_key, &YamlNode::key);
}

Suite suite_of(const YamlNode& document, Expansion expansion) {
  const File file(document);
  check_log_levels(file);
  const bool is_zipped =
      file.operation() == Operation::contraction &&
      (expansion == Expansion::guessed ? file.entries("Modes").size() > 1 : expansion == Expansion::zip);
  SuiteBuilder builder(file, is_zipped);
  return is_zipped ? builder.zip() : builder.product();
}

}  // namespace ksweep::hiptensor
