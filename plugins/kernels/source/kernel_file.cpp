#include "kernels/source/kernel_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "common/blas_flags.hpp"
#include "kernels/toml_input.hpp"

namespace ksweep::plugin {
namespace {

using enum BlasFlag;

const Variables flag_words{{"row", int64_t(row_major)}, {"column", int64_t(column_major)}, {"n", int64_t(as_is)},
                           {"t", int64_t(transposed)},  {"c", int64_t(adjoint)},           {"upper", int64_t(upper)},
                           {"lower", int64_t(lower)},   {"nonunit", int64_t(non_unit)},    {"unit", int64_t(unit)},
                           {"left", int64_t(left)},     {"right", int64_t(right)}};
const std::map<std::string, std::string> default_words{{"order", "row"},  {"transA", "n"},  {"transB", "n"},
                                                       {"uplo", "upper"}, {"side", "left"}, {"diag", "nonunit"}};
const std::map<std::string, std::string> offset_of_operand{
    {"A", "offA"}, {"B", "offBX"}, {"x", "offBX"}, {"C", "offCY"}, {"y", "offCY"}};

bool is_scalar(const std::string& name) { return name == "alpha" || name == "beta"; }

// A kernel writes its results to operands, and takes nothing but these.
bool can_be_a_kernel(const Signature& routine) {
  const auto can_be_passed = [](const Parameter& parameter) {
    if (parameter.is_operand()) return offset_of_operand.contains(parameter.name);
    return parameter.kind != Parameter::Kind::scalar || is_scalar(parameter.name);
  };
  return routine.facts.result == Returned::nothing && std::ranges::all_of(routine.parameters, can_be_passed);
}

bool is_identifier(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

std::string joined(const toml::node& node) {
  std::vector<std::string> texts;
  for (const auto* item : items_of(&node)) texts.push_back(text_of(*item));
  if (texts.empty()) refuse(node, "the list is empty");
  return fmt::format("{}", fmt::join(texts, ","));
}

class Reader {
 public:
  Reader(const std::string& path, const std::string& language) : table_(read_toml(path)) {
    allow_keys(table_, {"function", "source", "entry", "arguments", "require", "launch", "supports", "macros"});
    read_function(required(table_, "function"));
    read_source(required(table_, "source"), std::filesystem::path(path).parent_path(), language);
    file_.entry = text_of(required(table_, "entry"));
    read_supported(table_at(table_, "supports"));
    read_macros(table_at(table_, "macros"));
    for (const auto* argument : items_of(&required(table_, "arguments"))) read_argument(*argument);
    required(table_, "launch");
    read_launch(table_at(table_, "launch"));
    file_.requirements = expressions(table_.get("require"));
    limit_offsets();
  }

  KernelFile take() { return std::move(file_); }

 private:
  std::vector<Expression> expressions(const toml::node* node) const {
    std::vector<Expression> all;
    for (const auto* item : items_of(node)) all.emplace_back(text_of(*item), place_of(*item), file_.variables);
    return all;
  }

  void read_function(const toml::node& node) {
    const auto found = std::ranges::find(blas_signatures(), text_of(node), &Signature::name);
    if (found == blas_signatures().end() || !can_be_a_kernel(*found)) {
      refuse(node, fmt::format("'{}' is not a BLAS function that writes a matrix or vector, such as sgemm or daxpy",
                               text_of(node)));
    }
    file_.routine = &*found;
    file_.variables = flag_words;
    auto& names = file_.option_variables;
    if (found->has_matrix) names.emplace_back("order");
    for (const Parameter& parameter : found->parameters) {
      const std::string name = parameter.name;
      if (!is_scalar(name)) names.push_back(offset_of_operand.contains(name) ? offset_of_operand.at(name) : name);
    }
    // Values for the trial compilation.
    for (const auto& name : names)
      file_.variables[name] = default_words.contains(name) ? flag_words.at(default_words.at(name)) : 256;
  }

  void read_source(const toml::node& node, const std::filesystem::path& folder, const std::string& language) {
    if (node.is_table()) allow_keys(*node.as_table(), {"opencl", "hip"});
    for (const auto* item : items_of(node.is_table() ? &required(*node.as_table(), language) : &node)) {
      const auto path = folder / text_of(*item);
      try {
        // So that the compiler's log has the user's file and line.
        file_.source += fmt::format("#line 1 \"{}\"\n{}\n", path.filename().string(), read_text(path));
      } catch (const Error& error) {
        refuse(*item, error.what());
      }
    }
  }

  void read_supported(const toml::table& table) {
    std::vector<std::string_view> names(file_.option_variables.begin(), file_.option_variables.end());
    for (const Parameter& parameter : file_.routine->parameters) {
      if (parameter.kind == Parameter::Kind::scalar) names.emplace_back(parameter.name);
    }
    allow_keys(table, names);
    for (const auto& [key, node] : table) {
      const auto& option = file_.options.emplace_back(Option{.name = std::string(key.str()), .accepts = joined(node)});
      const auto word = flag_words.find(option.accepts.substr(0, option.accepts.find(',')));
      if (word != flag_words.end() && default_words.contains(option.name)) file_.variables[option.name] = word->second;
    }
  }

  void read_macros(const toml::table& table) {
    for (const auto& [key, node] : table) {
      const std::string name(key.str());
      if (!is_identifier(name)) refuse(node, fmt::format("'{}' is not a name for a macro", name));
      if (file_.variables.contains(name) || file_.routine->takes(name) || name == "data" || name == "draw" ||
          name == "guard") {
        refuse(node, fmt::format("the name {} is taken by the function", name));
      }
      if (node.is_string()) continue;
      const auto values = joined(node);
      for (const auto* item : items_of(&node)) file_.variables.try_emplace(name, integer_of(*item));
      file_.options.push_back(
          {name, KSWEEP_OPTION_INTEGER, "", values, fmt::to_string(file_.variables[name]), "a macro of the kernel"});
      file_.option_variables.push_back(name);
      file_.swept_macros.push_back(name);
    }
    for (const auto& [key, node] : table) {
      if (node.is_string()) file_.derived_macros.emplace_back(key.str(), expressions(&node)[0]);
    }
    for (const auto& [name, expression] : file_.derived_macros) file_.variables[name] = expression(file_.variables);
  }

  void read_argument(const toml::node& node) {
    const auto text = text_of(node);
    auto& argument = file_.arguments.emplace_back();
    if (file_.routine->takes(text) && (is_scalar(text) || offset_of_operand.contains(text))) {
      argument.name = text;
      return;
    }
    constexpr std::string_view long_prefix = "long ";
    argument.is_long = text.starts_with(long_prefix);
    argument.integer.emplace(text.substr(argument.is_long ? long_prefix.size() : 0), place_of(node), file_.variables);
    file_.passed.insert(argument.integer->names().begin(), argument.integer->names().end());
  }

  void read_launch(const toml::table& table) {
    allow_keys(table, {"local", "groups", "global"});
    file_.grid_counts_items = table.contains("global");
    if (table.contains("groups") == file_.grid_counts_items) refuse(table, "give either groups or global");
    file_.group_size = expressions(&required(table, "local"));
    file_.grid = expressions(table.get(file_.grid_counts_items ? "global" : "groups"));
    if (file_.grid.empty() || file_.grid.size() > 3 || file_.grid.size() != file_.group_size.size())
      refuse(table, "the two lists must have the same length, from 1 to 3");
  }

  // A kernel gets the start of each buffer, so one that is not told an offset has none.
  void limit_offsets() {
    for (const auto& name : file_.option_variables) {
      const auto uses = [&](const auto& macro) { return macro.second.names().contains(name); };
      const bool is_told = file_.passed.contains(name) || std::ranges::any_of(file_.derived_macros, uses);
      if (name.starts_with("off") && !is_told && std::ranges::count(file_.options, name, &Option::name) == 0)
        file_.options.push_back({.name = name, .accepts = "0"});
    }
  }

  toml::table table_;
  KernelFile file_;
};

}  // namespace

KernelFile KernelFile::read(const std::string& path, const std::string& language) {
  return Reader(path, language).take();
}

}  // namespace ksweep::plugin
