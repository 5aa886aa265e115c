#include "formats/toml_suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "base/registry.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/toml_file.hpp"

namespace ksweep {
namespace {

// One entry of a `values` table.
struct List {
  Located name;
  AxisText axis;
  bool is_used = false;
};

std::vector<std::pair<const toml::key*, const toml::node*>> in_file_order(const toml::table& table) {
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& [key, value] : table) entries.emplace_back(&key, &value);
  std::ranges::sort(entries,
                    [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
  return entries;
}

// [{ M = 1, N = 2 }, { M = 8, N = 4 }]: options that vary together.
AxisText read_rows(const toml::array& rows, const std::string& name) {
  AxisText axis;
  std::vector<std::string> keys;
  for (const auto& [key, value] : in_file_order(*rows.front().as_table())) {
    keys.emplace_back(key->str());
    axis.options.push_back({keys.back(), place_of(key->source())});
  }
  if (keys.empty()) throw UsageError(place_of(rows.source()), fmt::format("the first row of {} is empty", name));
  for (const auto& row : rows) {
    allow_keys(*row.as_table(), keys);
    for (const auto& key : keys) axis.values.push_back(as_text(required_key(*row.as_table(), key), key));
  }
  return axis;
}

class SuiteReader {
 public:
  Suite read(const toml::table& file) {
    allow_keys(file, {"name", "description", "values", "walk", "pass"});
    const auto common_lists = add_lists(file, {});
    read_walks(file, common_lists);
    for (const auto* pass : tables_at(file, "pass")) {
      allow_keys(*pass, {"name", "values", "walk", "derived"});
      if (pass->contains("derived")) add_derived(as_text(*pass->get("derived"), "derived"));
      read_walks(*pass, add_lists(*pass, common_lists));
    }
    // A list that no walk names is most likely misspelt, and that is the mistake to report first.
    WalkText unused{.is_unused = true};
    for (const auto& list : lists_) {
      if (!list.is_used) unused.axes.push_back(list.axis);
    }
    for (const auto& walk : suite_)
      unused.functions.insert(unused.functions.end(), walk.functions.begin(), walk.functions.end());
    if (!unused.axes.empty() && !suite_.empty()) suite_.insert(suite_.begin(), std::move(unused));
    return suite_;
  }

 private:
  using Scope = std::vector<List*>;  // later ones hide earlier ones

  Scope add_lists(const toml::table& owner, Scope scope) {
    if (!owner.contains("values")) return scope;
    for (const auto& [key, value] : in_file_order(as_table(*owner.get("values"), "values"))) {
      const Located name{std::string(key->str()), place_of(key->source())};
      if (scope.size() == max_options)
        throw UsageError(name.place, fmt::format("there are more than {} lists, the limit", with_commas(max_options)));
      auto axis = value->is_array_of_tables() ? read_rows(*value->as_array(), name.text)
                                              : AxisText{{name}, as_texts(*value, name.text)};
      if (axis.values.empty()) throw UsageError(name.place, fmt::format("{} has no values", name.text));
      scope.push_back(&lists_.emplace_back(List{name, std::move(axis)}));
    }
    return scope;
  }

  void add_derived(const Located& name) {
    std::vector<std::string> known;
    for (const auto& cases : Registered<DerivedCases>::all()) {
      if (cases.name == name.text) return suite_.push_back({.lines = cases.make});
      known.emplace_back(cases.name);
    }
    throw UsageError(name.place, unknown_name("derived cases", name.text, known));
  }

  void read_walks(const toml::table& owner, const Scope& outer) {
    for (const auto* table : tables_at(owner, "walk")) {
      allow_keys(*table, {"name", "functions", "options", "values"});
      const Scope scope = add_lists(*table, outer);
      WalkText& walk = suite_.emplace_back();
      for (const auto& [list, place] : as_texts(required_key(*table, "functions"), "functions")) {
        for (const auto function : split(list, ',')) walk.functions.push_back({std::string(function), place});
      }
      if (walk.functions.empty()) throw UsageError(place_of(table->source()), "the walk has no functions");

      std::vector<Located> names;
      if (table->contains("options")) names = as_texts(*table->get("options"), "options");
      // The walk's own lists count even if `options` leaves them out.
      for (size_t i = outer.size(); i < scope.size(); ++i) {
        if (std::ranges::count(names, scope[i]->name.text, &Located::text) == 0) names.push_back(scope[i]->name);
      }
      for (const auto& name : names) add_axis(name, scope, walk);
    }
  }

  void add_axis(const Located& name, const Scope& scope, WalkText& walk) {
    const auto found =
        std::find_if(scope.rbegin(), scope.rend(), [&](const List* list) { return list->name.text == name.text; });
    // A list that another hides has not been forgotten.
    for (List* list : scope) list->is_used |= list->name.text == name.text;
    AxisText axis = found != scope.rend() ? (*found)->axis : AxisText{{name}, {}};
    for (const auto& option : axis.options) {
      const auto has_it = [&](const AxisText& other) {
        return std::ranges::count(other.options, option.text, &Located::text) > 0;
      };
      if (std::ranges::any_of(walk.axes, has_it))
        throw UsageError(name.place, fmt::format("the walk has {} twice", option.text));
    }
    walk.axes.push_back(std::move(axis));
  }

  std::list<List> lists_;

  Suite suite_;
};

}  // namespace

Suite read_toml_suite(const std::string& path) {
  auto suite = SuiteReader().read(read_toml_file(path));
  if (suite.empty()) throw UsageError(path, "the suite has no [[walk]]");
  return suite;
}

}  // namespace ksweep
