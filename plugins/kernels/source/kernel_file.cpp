#include "kernels/source/kernel_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <filesystem>

#include "kernels/toml_input.hpp"
#include "signatures/gemm_types.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {
namespace {

constexpr int64_t trial_size = 256;
const std::map<std::string, std::string> default_words{{"order", "row"},  {"transA", "n"},  {"transB", "n"},
                                                       {"uplo", "upper"}, {"side", "left"}, {"diag", "nonunit"}};
const std::map<std::string, std::string> offset_of_operand{
    {"A", "offA"}, {"B", "offBX"}, {"x", "offBX"}, {"C", "offCY"}, {"y", "offCY"}};
const std::map<std::string, ksweep_type> stated_types{{"int ", KSWEEP_TYPE_I32},
                                                      {"long ", KSWEEP_TYPE_I64},
                                                      {"half ", KSWEEP_TYPE_F16},
                                                      {"float ", KSWEEP_TYPE_F32},
                                                      {"double ", KSWEEP_TYPE_F64}};
// A sweep varies these options only for a backend that lists them. A kernel that is told their effect can take them.
const std::map<std::string, std::string> names_that_tell{
    {"pad_x", "x_stride0"}, {"pad_y", "y_stride0"}, {"layout", "q_stride1"}, {"diagonal", "diagonal"}};

// Null for any other function, whose names only a call can tell.
const Signature* blas_routine(const std::string& name) {
  const bool is_gemm = std::ranges::count(gemm_types, name, &GemmTypes::name) > 0;
  const auto& all = blas_signatures();
  auto found = std::ranges::find(all, name, &Signature::name);
  if (found == all.end() && is_gemm) found = std::ranges::find(all, "sgemm", &Signature::name);
  return found == all.end() || found->takes(Parameter::Kind::rotation) ? nullptr : &*found;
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
  Reader(const std::string& path, std::string language) : table_(read_toml(path)), language_(std::move(language)) {
    allow_keys(table_, {"function", "source", "entry", "arguments", "require", "launch", "workspace", "alignment",
                        "supports", "macros"});
    read_function(required(table_, "function"));
    read_source(required(table_, "source"), std::filesystem::path(path).parent_path());
    read_supported(table_at(table_, "supports"));
    read_macros(table_at(table_, "macros"));
    if (const toml::node* bytes = table_.get("workspace")) file_.workspace_bytes = expression(*bytes, text_of(*bytes));
    for (const auto* launch : items_of(&required(table_, "launch"))) read_step(*launch);
    if (file_.steps.empty()) refuse(required(table_, "launch"), "the list is empty");
    file_.requirements = expressions(table_.get("require"));
    if (const toml::node* alignment = table_.get("alignment")) read_alignment(*alignment);
    list_layout_options();
    for (const auto& [name, expression] : file_.derived_macros) file_.names.remove(name);
  }

  KernelFile take() { return std::move(file_); }

 private:
  const toml::node& for_language(const toml::node& node) const {
    if (!node.is_table()) return node;
    allow_keys(*node.as_table(), {"opencl", "hip"});
    return required(*node.as_table(), language_);
  }

  Expression expression(const toml::node& node, const std::string& text) {
    for (const auto& name : file_.names.add(text, place_of(node))) {
      if (routine_ == nullptr || addresses_and_scalars_.contains(CallNames::operand_in(name).value_or("")))
        known_.try_emplace(name, trial_size);
    }
    return {text, place_of(node), known_};
  }

  std::vector<Expression> expressions(const toml::node* node) {
    std::vector<Expression> all;
    for (const auto* item : items_of(node)) all.push_back(expression(*item, text_of(*item)));
    return all;
  }

  void read_function(const toml::node& node) {
    file_.function = text_of(node);
    if (file_.function.empty()) refuse(node, "the name is empty");
    routine_ = blas_routine(file_.function);
    if (routine_ == nullptr) return;
    known_ = numbered_words();
    if (routine_->has_matrix) options_.emplace_back("order");
    if (routine_->facts.result != Returned::nothing) addresses_and_scalars_.emplace("result");
    for (const Parameter& parameter : routine_->parameters) {
      const std::string name = parameter.name;
      if (parameter.is_operand() || parameter.kind == Parameter::Kind::scalar) addresses_and_scalars_.insert(name);
      if (!parameter.is_operand()) options_.push_back(name);
      if (offset_of_operand.contains(name)) options_.push_back(offset_of_operand.at(name));
    }
    for (const auto& name : options_) {
      if (addresses_and_scalars_.contains(name)) continue;
      known_[name] = default_words.contains(name) ? numbered_words().at(default_words.at(name)) : trial_size;
    }
  }

  void read_source(const toml::node& node, const std::filesystem::path& folder) {
    for (const auto* item : items_of(&for_language(node))) {
      const auto path = folder / text_of(*item);
      try {
        // So that the compiler's log has the user's file and line.
        file_.source += fmt::format("#line 1 {:?}\n{}\n", path.filename().string(), read_text(path));
      } catch (const Error& error) {
        refuse(*item, error.what());
      }
      if (file_.include_folder.empty() && file_.source.find("include") != std::string::npos)
        file_.include_folder = absolute(path).parent_path();
    }
  }

  void read_supported(const toml::table& table) {
    if (routine_ != nullptr) allow_keys(table, {options_.begin(), options_.end()});
    for (const auto& [key, node] : table) {
      const auto& option = file_.options.emplace_back(Option{.name = std::string(key.str()), .accepts = joined(node)});
      const auto word = numbered_words().find(option.accepts.substr(0, option.accepts.find(',')));
      if (word != numbered_words().end() && default_words.contains(option.name)) known_[option.name] = word->second;
    }
  }

  void read_macros(const toml::table& table) {
    for (const auto& [key, node] : table) {
      const std::string name(key.str());
      if (!is_identifier(name)) refuse(node, fmt::format("'{}' is not a name for a macro", name));
      if (known_.contains(name) || addresses_and_scalars_.contains(name) || name == "data" || name == "draw" ||
          name == "guard")
        refuse(node, fmt::format("the name {} is taken by the function", name));
      if (node.is_string()) continue;
      const auto values = joined(node);
      for (const auto* item : items_of(&node)) known_.try_emplace(name, integer_of(*item));
      file_.options.push_back(
          {name, KSWEEP_OPTION_INTEGER, "", values, fmt::to_string(known_[name]), "a macro of the kernel"});
      file_.names.add(name, place_of(node));
      file_.swept_macros.push_back(name);
    }
    const size_t names_before = known_.size();
    for (const auto& [key, node] : table) {
      if (!node.is_string()) continue;
      const auto& macro = file_.derived_macros.emplace_back(key.str(), expression(node, text_of(node))).second;
      for (const auto& name : macro.names()) {
        if (table[name].is_string()) refuse(node, fmt::format("the macro {} is an expression too; write it out", name));
      }
    }
    const bool can_be_tried = routine_ != nullptr || known_.size() == names_before;
    for (const auto& [name, macro] : file_.derived_macros) known_[name] = can_be_tried ? macro(known_) : 0;
    if (can_be_tried) file_.trial = known_;
  }

  KernelFile::Argument argument_in(const toml::node& node) {
    auto text = text_of(node);
    const auto stated = stated_types.find(text.substr(0, text.find(' ') + 1));
    if (stated != stated_types.end()) text.erase(0, stated->first.size());
    text.erase(0, text.find_first_not_of(' '));
    text.erase(text.find_last_not_of(' ') + 1);
    if (text == "workspace" && !file_.workspace_bytes) refuse(node, "give its size in bytes with the key 'workspace'");
    const bool is_no_integer = text == "workspace" || addresses_and_scalars_.contains(text);
    KernelFile::Argument argument{
        is_no_integer ? Expression(text, place_of(node), {{text, 0}}) : expression(node, text),
        is_identifier(text) ? text : "", stated != stated_types.end() ? stated->second : 0};
    if (!is_no_integer) file_.passed.insert(argument.value.names().begin(), argument.value.names().end());
    return argument;
  }

  void read_step(const toml::node& node) {
    if (!node.is_table()) refuse(node, "launch must be a table, or a list of tables");
    const toml::table& table = *node.as_table();
    allow_keys(table, {"entry", "arguments", "local", "groups", "global", "shared"});
    const auto own_or_common = [&](std::string_view key) {
      return &required(table.contains(key) ? table : table_, key);
    };
    const toml::node& entry = for_language(*own_or_common("entry"));
    auto& step = file_.steps.emplace_back(KernelFile::Step{text_of(entry)});
    if (step.entry.empty() || step.entry.find_first_of("\r\n") != std::string::npos)
      refuse(entry, "the entry must be a kernel's name");
    for (const auto* argument : items_of(own_or_common("arguments"))) step.arguments.push_back(argument_in(*argument));
    step.grid_counts_items = table.contains("global");
    if (table.contains("groups") == step.grid_counts_items) refuse(table, "give either groups or global");
    step.group_size = expressions(&required(table, "local"));
    step.grid = expressions(table.get(step.grid_counts_items ? "global" : "groups"));
    if (step.grid.empty() || step.grid.size() > 3 || step.grid.size() != step.group_size.size())
      refuse(table, "the two lists must have the same length, from 1 to 3");
    if (const toml::node* bytes = table.get("shared")) step.shared_bytes = expression(*bytes, text_of(*bytes));
  }

  void read_alignment(const toml::node& node) {
    const auto add = [&](std::string_view operand, const toml::node& value) {
      const auto bytes = static_cast<size_t>(integer_of(value));
      if (!std::has_single_bit(bytes) || bytes > 4096)
        refuse(value, "an alignment is a power of two, up to 4096 bytes");
      file_.alignments.emplace(operand, bytes);
    };
    if (!node.is_table()) return add("", node);
    for (const auto& [key, value] : *node.as_table()) {
      add(key.str(), value);
      file_.names.add(fmt::format("{}_rank", key.str()), place_of(value));  // so that a wrong name is refused
    }
  }

  void list_layout_options() {
    const auto list = [&](const std::string& name, const char* accepts) {
      if (std::ranges::count(file_.options, name, &Option::name) == 0)
        file_.options.push_back({.name = name, .accepts = accepts});
    };
    // A kernel gets the start of each buffer, so one that is not told an offset has none.
    for (const auto& name : options_) {
      const auto uses = [&](const auto& macro) { return macro.second.names().contains(name); };
      if (name.starts_with("off") && !file_.passed.contains(name) && std::ranges::none_of(file_.derived_macros, uses))
        list(name, "0");
    }
    for (const auto& [option, name] : names_that_tell) {
      if (routine_ == nullptr && (file_.passed.contains(option) || file_.passed.contains(name))) list(option, "");
    }
  }

  toml::table table_;
  std::string language_;
  KernelFile file_;
  Variables known_;  // the names that an expression may use, with values for the trial
  // Only for a BLAS routine.
  const Signature* routine_ = nullptr;
  std::vector<std::string> options_;
  std::set<std::string> addresses_and_scalars_;
};

}  // namespace

KernelFile KernelFile::read(const std::string& path, const std::string& language) {
  return Reader(path, language).take();
}

}  // namespace ksweep::plugin
