#include "kernels/builtin/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/builtin/tiling_by_shape.hpp"
#include "kernels/toml_input.hpp"

namespace ksweep::plugin {
namespace {

// A file may leave out what follows a name in brackets, as in "AMD Instinct MI300X (gfx942:sramecc+:xnack-)".
bool is_same_device(const std::string& in_file, const std::string& name) {
  return name == in_file || name.starts_with(in_file + " (gfx");
}

// An option that the problem does not name has its default.
ProductSizes sizes_of(const toml::table& problem) {
  const auto size = [&](const char* name) { return problem.contains(name) ? integer_of(*problem.get(name)) : 256; };
  const bool by_rows = !problem.contains("order") || text_of(*problem.get("order")) == "row";
  return {size(by_rows ? "N" : "M"), size(by_rows ? "M" : "N"), size("K")};
}

Tiling tiling_of(const toml::table& options, const Precision& precision, const KernelTarget& target) {
  std::vector<std::pair<std::string, std::string>> values;
  for (const auto& [name, value] : options) values.emplace_back(name.str(), text_of(value));
  try {
    Tiling chosen;
    for (const auto& [name, value] : values) chosen.set(name, value);
    if (!chosen.has_tile()) return chosen;
    const Tiling whole = chosen.completed_by(default_tiling(precision, target));
    whole.check(precision, target);
    return whole;
  } catch (const Error& error) {
    refuse(options, error.what());
  }
}

double distance(int64_t first, int64_t second) {
  const auto scale = [](int64_t size) { return std::log(static_cast<double>(std::max<int64_t>(size, 1))); };
  return std::abs(scale(first) - scale(second));
}

}  // namespace

Tuning::Tuning(const std::string& path, const KernelTarget& target) : target_(target) {
  const toml::table file = read_toml(path);
  allow_keys(file, {"format", "backend", "device", "best"});
  if (const auto& format = required(file, "format"); integer_of(format) != 1)
    refuse(format, "this version of ksweep reads only format 1");
  if (const auto* device = file.get("device"); device != nullptr && !is_same_device(text_of(*device), target.device)) {
    refuse(*device, fmt::format("this tuning is for '{}', not '{}'; delete the line to use it anyway", text_of(*device),
                                target.device));
  }
  for (const auto* node : items_of(&required(file, "best"))) {
    if (!node->is_table()) refuse(*node, "each best must be a table");
    const toml::table& best = *node->as_table();
    allow_keys(best, {"function", "problem", "options", "seconds"});
    const auto& function = required(best, "function");
    const auto name = text_of(function);
    const auto* precision = std::ranges::find(precisions, std::string_view(name), &Precision::gemm);
    const toml::table& options = table_at(best, "options");
    if (precision != precisions.end()) {
      entries_.push_back({precision, sizes_of(table_at(best, "problem")), tiling_of(options, *precision, target)});
    } else if (!options.empty()) {
      refuse(function, fmt::format("only gemm has options to tune, not '{}'", name));
    }
  }
}

std::optional<Tiling> Tuning::nearest(const Precision& precision, const ProductSizes& sizes) const {
  const Entry* found = nullptr;
  double least = 0;
  for (const auto& entry : entries_) {
    if (entry.precision != &precision) continue;
    const double away =
        distance(entry.sizes.m, sizes.m) + distance(entry.sizes.n, sizes.n) + distance(entry.sizes.k, sizes.k);
    if (found != nullptr && away >= least) continue;
    found = &entry;
    least = away;
  }
  if (found == nullptr) return std::nullopt;
  return found->tiling.has_tile() ? found->tiling : tiling_by_shape(precision, target_, sizes, found->tiling.split_k);
}

}  // namespace ksweep::plugin
