#include "tools/tensile/sizes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep::tensile {
namespace {

using Integers = std::vector<int64_t>;

// Lists give ldd, ldc, lda and ldb after the sizes.
constexpr std::array<size_t, 4> operand_of_leading{3, 2, 0, 1};
constexpr int64_t default_stride = -1;

Integers integers_of(const YamlNode& list, std::string_view what, int64_t least) {
  Integers values;
  for (const auto& item : list.items(what)) values.push_back(item.integer(what, least));
  return values;
}

void check_room(size_t count, size_t room, const YamlNode& cause) {
  if (count > room)
    throw UsageError(cause.place,
                     fmt::format("the file has more than {} problems, the limit", with_commas(most_problems)));
}

// [a], [a, last], [a, step, last] or [a, step, growth, last].
Integers values_of(const YamlNode& descriptor) {
  Integers parts = integers_of(descriptor, "Range", 0);
  if (parts.empty() || parts.size() > 4) throw UsageError(descriptor.place, "Range: a descriptor has 1 to 4 numbers");
  if (parts.size() == 1) return parts;
  int64_t step = parts[parts.size() == 2 ? 0 : 1];
  const int64_t growth = parts.size() == 4 ? parts[2] : 0;
  if (step == 0 && growth == 0)
    throw UsageError(descriptor.place, fmt::format("Range: [{}] never ends, as its step is 0", fmt::join(parts, ", ")));
  if (parts[0] > parts.back())
    throw UsageError(descriptor.place, fmt::format("Range: [{}] starts after its end", fmt::join(parts, ", ")));
  Integers values;
  for (int64_t value = parts[0]; value <= parts.back(); value += step, step += growth) {
    values.push_back(value);
    check_room(values.size(), most_problems, descriptor);
  }
  return values;
}

void read_strides(const YamlNode& entry, Strides& into) {
  Integers given = integers_of(entry, entry.key, default_stride);
  if (given.size() > 3) throw UsageError(entry.place, entry.key + " must be [element stride, ld, batch stride]");
  given.resize(3, default_stride);
  if (given[0] != default_stride && given[0] != 1)
    throw UsageError(entry.place, fmt::format("{}: an element stride of {} is unsupported", entry.key, given[0]));
  if (given[1] != default_stride) into.leading = given[1];
  if (given[2] != default_stride) into.batch = given[2];
}

class GroupReader {
 public:
  GroupReader(bool is_batched, size_t room) : indices_(is_batched ? 4 : 3), room_(room) {}

  std::vector<Size> read(const YamlNode& group) {
    check_keys(group);
    const YamlNode* last_step = group.find("BenchmarkFinalParameters");
    if (last_step == nullptr) {
      for (const int64_t size : {64, 128, 256, 448}) sizes_.push_back({size, size, 1, size});
      check_room(sizes_.size(), room_, group);
      return std::move(sizes_);
    }
    const auto& steps = last_step->items(last_step->key);
    if (steps.empty() || steps[0].children.empty() || steps[0].children[0].key != "ProblemSizes")
      throw UsageError(last_step->place, "BenchmarkFinalParameters must start with ProblemSizes");
    std::vector<const YamlNode*> exact;
    for (const auto& item : steps[0].children[0].items("ProblemSizes")) {
      for (const auto& entry : item.entries("an item of ProblemSizes")) {
        if (entry.key == "Range") {
          add_range(entry);
        } else if (entry.key == "Exact") {
          exact.push_back(&entry);
        } else {
          throw UsageError(entry.place, entry.key + " is unsupported: a size is a Range or an Exact");
        }
      }
    }
    for (const YamlNode* entry : exact) add_exact(*entry);
    return std::move(sizes_);
  }

 private:
  // Otherwise a misspelt BenchmarkFinalParameters would quietly give the default sizes.
  static void check_keys(const YamlNode& group) {
    static const std::vector<std::string> known{"BenchmarkFinalParameters", "BenchmarkCommonParameters",
                                                "ForkParameters",           "InitialSolutionParameters",
                                                "BenchmarkForkParameters",  "JoinParameters",
                                                "BenchmarkJoinParameters",  "CustomKernels"};
    for (const auto& entry : group.entries("a size group")) {
      if (entry.key == "OperationType") {
        throw UsageError(
            entry.place,
            "OperationType is unsupported in a size group: each problem type must start an item of BenchmarkProblems");
      }
      if (std::ranges::count(known, entry.key) == 0)
        throw UsageError(entry.place, unknown_name("key of a size group", entry.key, known));
    }
  }

  std::string_view index_names() const { return indices_ == 4 ? "M, N, batch, K" : "M, N, K"; }

  Size size_from(const Integers& values) const {
    Size size{values[0], values[1], indices_ == 4 ? values[2] : 1, values[indices_ - 1]};
    for (size_t i = indices_; i < values.size(); ++i)
      size.strides.at(operand_of_leading.at(i - indices_)).least_leading = values[i];
    return size;
  }

  void add_range(const YamlNode& range) {
    const auto& descriptors = range.items("Range");
    if (descriptors.empty() || descriptors.size() > indices_ + operand_of_leading.size())
      throw UsageError(range.place,
                       fmt::format("Range must describe [{}], then at most ldd, ldc, lda, ldb", index_names()));
    const size_t width = std::max(indices_, descriptors.size());
    std::vector<Integers> lists(width);
    std::vector<size_t> sources(width);  // the index whose value each one takes; M for those that are left out
    size_t count = 1;
    for (size_t i = 0; i < descriptors.size(); ++i) {
      if (descriptors[i].form == YamlNode::Form::list) {
        sources[i] = i;
        lists[i] = values_of(descriptors[i]);
        count *= lists[i].size();
        check_room(sizes_.size() + count, room_, range);
        continue;
      }
      const auto other = static_cast<size_t>(descriptors[i].integer("Range", 0));
      if (other >= i) {
        throw UsageError(
            descriptors[i].place,
            fmt::format("Range: a bare {0} must be the number of an earlier index; for the size, write [{0}]", other));
      }
      sources[i] = sources[other];
    }
    Integers values(width);
    for (size_t problem = 0; problem < count; ++problem) {
      size_t rest = problem;
      for (size_t i = 0; i < width; ++i) {
        values[i] = sources[i] == i ? lists[i][rest % lists[i].size()] : values[sources[i]];
        if (sources[i] == i) rest /= lists[i].size();
      }
      sizes_.push_back(size_from(values));
    }
  }

  Size size_listed(const YamlNode& list) const {
    const Integers values = integers_of(list, list.key, default_stride);
    if (values.size() != indices_ && values.size() != indices_ + operand_of_leading.size()) {
      throw UsageError(
          list.place, fmt::format("{} must be [{}], then all or none of ldd, ldc, lda, ldb, as Batched is {}", list.key,
                                  index_names(), indices_ == 4 ? "True" : "False"));
    }
    const Size size = size_from(values);
    if (std::min({size.m, size.n, size.batch, size.k}) < 0)
      throw UsageError(list.place, list.key + ": a size is negative");
    return size;
  }

  void add_exact(const YamlNode& exact) {
    check_room(sizes_.size() + 1, room_, exact);
    if (exact.form != YamlNode::Form::mapping) return sizes_.push_back(size_listed(exact));
    const YamlNode* listed = exact.find("sizes");
    if (listed == nullptr) throw UsageError(exact.place, "Exact has no sizes");
    Size& size = sizes_.emplace_back(size_listed(*listed));
    constexpr std::array<std::string_view, 4> stride_keys{"stridesA", "stridesB", "stridesC", "stridesD"};
    for (const auto& entry : exact.children) {
      if (const auto* key = std::ranges::find(stride_keys, entry.key); key != stride_keys.end()) {
        read_strides(entry, size.strides.at(key - stride_keys.begin()));
      } else if (entry.key != "sizes" && entry.key != "count") {
        throw UsageError(entry.place, entry.key + " is unsupported: Exact takes sizes and stridesA to stridesD");
      }
    }
  }

  size_t indices_;
  size_t room_;
  std::vector<Size> sizes_;
};

}  // namespace

std::vector<Size> read_sizes(const YamlNode& group, bool is_batched, size_t room) {
  return GroupReader(is_batched, room).read(group);
}

}  // namespace ksweep::tensile
