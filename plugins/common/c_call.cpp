#include "common/c_call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "signatures/c_text.hpp"

namespace ksweep::plugin {
namespace {

constexpr std::array<std::array<const char*, 4>, 5> cblas_names{{{"RowMajor", "ColMajor"},
                                                                 {"NoTrans", "Trans", "ConjTrans", "ConjNoTrans"},
                                                                 {"Upper", "Lower"},
                                                                 {"NonUnit", "Unit"},
                                                                 {"Left", "Right"}}};

// Null unless the argument is a flag with one of CBLAS's numbers.
const char* cblas_name_of(const PassedArgument& argument) {
  for (size_t kind = 0; kind < flag_spellings.size(); ++kind) {
    const int64_t index = argument.integer - static_cast<int64_t>(flag_spellings[kind].first);
    if (std::string_view(argument.name).starts_with(flag_spellings[kind].option) && index >= 0 && index < 4)
      return cblas_names.at(kind).at(index);
  }
  return nullptr;
}

std::string quoted_for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-+,:@").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return text + "'";
}

}  // namespace

CCall::CCall(std::string symbol, const ArgumentList& list, std::string integer, int64_t looped_members,
             std::string array_suffix)
    : symbol_(std::move(symbol)),
      integer_(std::move(integer)),
      array_suffix_(std::move(array_suffix)),
      members_(std::max(list.members(), looped_members)),
      is_loop_(looped_members > 1) {
  for (const PassedArgument& argument : list.arguments()) arguments_.push_back(argument_for(argument));
}

std::string CCall::part_type_of(ksweep_type type) const {
  return type == KSWEEP_TYPE_I32 ? integer_ : c_type_of(element_type(type));
}

CCall::Argument CCall::argument_for(const PassedArgument& argument) {
  using enum PassedArgument::Kind;
  const ksweep_operand* given = argument.operand;
  const auto pointer = [&] {
    return fmt::format("{}{} *", given->access == KSWEEP_READ ? "const " : "", part_type_of(given->type));
  };
  switch (argument.kind) {
    case integer: return integer_for(argument);
    case letter: {
      const std::string text(1, static_cast<char>(argument.integer));
      return argument.by_address ? Argument{"const char *", '"' + text + '"'} : Argument{"char", "'" + text + "'"};
    }
    case letter_length: return {"size_t", "1"};
    case scalar: return scalar_for(argument);
    case operand_value: {
      const auto type = part_type_of(given->type) + (is_complex(given->type) ? " _Complex" : "");
      return {type, fmt::format("*({} *)({})", type, address_of(*given))};
    }
    case operand:
    case result: return {pointer(), address_of(*given)};
    case offset: {
      const auto address = address_of(*given);
      return {"size_t", is_loop_
                            ? fmt::format("({} - {}) / {}", address, array_of(*given), element_type(given->type).parts)
                            : fmt::to_string(given->offset)};
    }
    case scalar_list:
    case offset_list:
    case member_list: return list_for(argument);
    default: return {"void *", "NULL"};
  }
}

CCall::Argument CCall::integer_for(const PassedArgument& argument) {
  const char* flag = symbol_.find("cblas") != std::string::npos ? cblas_name_of(argument) : nullptr;
  const auto value = fmt::format(" = {}", argument.integer);
  const std::string type = flag != nullptr ? "int" : integer_;
  const auto name = declare(type, flag != nullptr ? fmt::format("Cblas{}", flag) : argument.name, value);
  return argument.by_address ? Argument{"const " + type + " *", "&" + name} : Argument{type, name};
}

CCall::Argument CCall::scalar_for(const PassedArgument& argument) {
  const ElementType& type = element_type(argument.scalar.type);
  const auto part_type = c_type_of(type);
  const auto real = c_number(type, type.round(argument.scalar.value.real()));
  if (!type.is_complex()) {
    const auto name = declare(part_type, argument.name, " = " + real);
    return argument.by_address ? Argument{"const " + part_type + " *", "&" + name} : Argument{part_type, name};
  }
  const auto name =
      declare(part_type, argument.name,
              fmt::format("[] = {{{}, {}}}", real, c_number(type, type.round(argument.scalar.value.imag()))));
  if (argument.by_address) return {"const " + part_type + " *", name};
  return {part_type + " _Complex", fmt::format("*(const {} _Complex *){}", part_type, name)};
}

CCall::Argument CCall::list_for(const PassedArgument& argument) {
  const ksweep_operand* given = argument.operand;
  const ElementType& type = element_type(given != nullptr ? given->type : argument.scalar.type);
  const bool has_addresses = argument.kind == PassedArgument::Kind::member_list;
  std::vector<std::string> items;
  for (int64_t member = 0; member < members_; ++member) {
    if (given != nullptr) {
      const int64_t elements = given->batch_offsets[member];
      items.push_back(has_addresses ? offset_address(*given, elements) : fmt::to_string(given->offset + elements));
      continue;
    }
    items.push_back(c_number(type, type.round(argument.scalar.value.real())));
    if (type.is_complex()) items.push_back(c_number(type, type.round(argument.scalar.value.imag())));
  }
  const auto item_type = has_addresses ? c_type_of(type) + " *" : given != nullptr ? "size_t" : c_type_of(type);
  const auto name = declare(item_type, fmt::format("{}_list", argument.name), c_list("[] = {", items, "}"));
  return {item_type + (has_addresses ? "*" : " const *"), name};
}

// What a routine returns stays on the host.
std::string CCall::offset_address(const ksweep_operand& operand, int64_t elements) const {
  const int64_t parts = (operand.offset + elements) * element_type(operand.type).parts;
  const auto array = array_of(operand) + (operand.name == std::string_view("result") ? "" : array_suffix_);
  return parts == 0 ? array : fmt::format("{} + {}", array, parts);
}

std::string CCall::address_of(const ksweep_operand& operand, int64_t further_elements) {
  if (!is_loop_) return offset_address(operand, further_elements);
  std::vector<std::string> starts;
  for (int64_t member = 0; member < members_; ++member)
    starts.push_back(fmt::to_string(operand.batch_offsets[member] * element_type(operand.type).parts));
  const auto name = declare("long", fmt::format("{}_start", array_of(operand)), c_list("[] = {", starts, "}"));
  return fmt::format("{} + {}[member]", offset_address(operand, further_elements), name);
}

std::string CCall::first_of(const ksweep_operand& operand) {
  const auto address = address_of(operand);
  return address == array_of(operand) ? address + "[0]" : "*(" + address + ")";
}

// A name may come twice, as a leading dimension does in some interfaces, or may be a phrase.
std::string CCall::declare(const std::string& type, std::string name, const std::string& definition) {
  name.erase(0, name.rfind(' ') + 1);
  const std::string stem = name;
  for (int number = 2;; name = stem + fmt::to_string(number++)) {
    const auto same = std::ranges::find(constants_, name, &Constant::name);
    if (same == constants_.end()) return constants_.emplace_back(Constant{type, name, definition}).name;
    if (same->definition == definition) return name;
  }
}

void CCall::pass(size_t place, Argument argument) {
  const std::string old = std::exchange(arguments_.at(place), std::move(argument)).expression;
  const auto uses_it = [&](const Argument& other) {
    return &other != &arguments_[place] ? other.expression == old
                                        : other.expression.find("(" + old + ",") != std::string::npos;
  };
  if (std::ranges::any_of(arguments_, uses_it)) return;
  std::erase_if(constants_,
                [&](const Constant& constant) { return constant.name == old || "&" + constant.name == old; });
}

std::string CCall::prototype(const std::string& result) const {
  std::vector<std::string> types;
  for (const Argument& argument : arguments_) types.push_back(argument.type);
  return c_list(fmt::format("{} {}(", result, symbol_), types, ");\n");
}

// They are in read-only memory, so a library that writes to one crashes.
std::string CCall::constants() const {
  std::vector<std::pair<std::string, std::vector<std::string>>> lines;
  std::string lists;
  for (const auto& [type, name, definition] : constants_) {
    if (type.ends_with('*')) {
      lists += fmt::format("  {}{}{};\n", type, name, definition);
      continue;
    }
    auto line = std::ranges::find(lines, type, &decltype(lines)::value_type::first);
    if (line == lines.end()) line = lines.insert(line, {type, {}});
    line->second.push_back(name + definition);
  }
  std::string text;
  for (const auto& [type, items] : lines) text += c_list(fmt::format("  static const {} ", type), items, ";\n");
  return text + lists;
}

std::string CCall::statement(const std::string& before, const std::string& after) const {
  std::vector<std::string> expressions;
  for (const Argument& argument : arguments_) expressions.push_back(argument.expression);
  return c_list(before + symbol_ + "(", expressions, ")" + after);
}

std::string CCall::for_each_member(const std::string& lines) const {
  if (!is_loop_) return lines;
  std::string text = fmt::format("  for (int member = 0; member < {}; member++) {{\n", members_);
  for (size_t start = 0; start < lines.size(); start = lines.find('\n', start) + 1)
    text += "  " + lines.substr(start, lines.find('\n', start) + 1 - start);
  return text + "  }\n";
}

std::vector<const ksweep_operand*> device_operands_of(const Call& call) {
  std::vector<const ksweep_operand*> operands;
  for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand) {
    if ((*operand)->alias_of == nullptr && (*operand)->name != std::string_view("result")) operands.push_back(*operand);
  }
  return operands;
}

std::string bytes_in_c(const ksweep_operand& operand) {
  return fmt::format("{} * sizeof *{}",
                     std::max<int64_t>(1, operand.buffer_elements * element_type(operand.type).parts),
                     array_of(operand));
}

std::string conjugation_in_c(const std::vector<const ksweep_operand*>& vectors) {
  std::string text;
  for (const ksweep_operand* vector : vectors) {
    text += fmt::format("  for (long i = 1; i < {0}; i += 2) {1}[i] = -{1}[i];  // by rows, this needs the conjugate\n",
                        2 * vector->buffer_elements, array_of(*vector));
  }
  return text;
}

std::string link_words_for(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  std::vector<std::string> folders;
  for (const auto& path : paths) {
    const auto file = std::filesystem::absolute(path);
    if (std::ranges::count(files, quoted_for_shell(file)) == 0) files.push_back(quoted_for_shell(file));
    if (std::ranges::count(folders, file.parent_path().string()) == 0) folders.push_back(file.parent_path());
  }
  // MKL loads its parts later, and those expect the program to have libm.
  const bool needs_all = files.size() > 1 || files.at(0).find("libmkl") != std::string::npos;
  return fmt::format("{}{} {}", needs_all ? "-Wl,--no-as-needed " : "", fmt::join(files, " "),
                     quoted_for_shell(fmt::format("-Wl,-rpath,{}", fmt::join(folders, ":"))));
}

}  // namespace ksweep::plugin
