#include "space/walk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/usage_error.hpp"

namespace ksweep {
namespace {

[[noreturn]] void refuse_size() {
  throw UsageError(fmt::format("that is more than {:.1e} cases, the limit; list fewer values", double{max_cases}));
}

}  // namespace

Axis::Axis(std::vector<size_t> row_options, std::vector<Value> rows)
    : options(std::move(row_options)), values(std::make_shared<const std::vector<Value>>(std::move(rows))) {}

void Axis::append_row(uint64_t row, Case& into) const {
  for (size_t i = 0; i < options.size(); ++i)
    into.settings.push_back({options[i], (*values)[row * options.size() + i]});
}

ProductWalk::ProductWalk(const OptionSpace& space, std::vector<Axis> axes) : first_{&space} {
  if (!axes.empty()) first_.settings.reserve(axes.size() - 1 + axes[0].options.size());
  for (auto& axis : axes) {
    if (axis.size() == 0) {
      size_ = 0;
      return;
    }
    if (size_ > max_cases / axis.size()) refuse_size();
    size_ *= axis.size();
    const size_t first_setting = first_.settings.size();
    axis.append_row(0, first_);
    if (axis.size() > 1) fastest_first_.push_back({std::move(axis), first_setting});
  }
  std::ranges::reverse(fastest_first_);
}

void ProductWalk::write_case(uint64_t index, Case& into) const {
  into = first_;
  for (const auto& [axis, first_setting] : fastest_first_) {
    const size_t width = axis.options.size();
    const uint64_t rows = axis.size();
    const size_t first_value = index % rows * width;
    index /= rows;
    for (size_t i = 0; i < width; ++i) into.settings[first_setting + i].value = (*axis.values)[first_value + i];
  }
}

void Sequence::add(std::unique_ptr<Walk> walk) {
  if (walk->size() > max_cases - size()) refuse_size();
  ends_.push_back(size() + walk->size());
  walks_.push_back(std::move(walk));
}

void Sequence::write_case(uint64_t index, Case& into) const {
  const auto place = static_cast<size_t>(std::ranges::upper_bound(ends_, index) - ends_.begin());
  walks_[place]->write_case(index - (place == 0 ? 0 : ends_[place - 1]), into);
}

}  // namespace ksweep
